import { isPatchToken, type ProcessorToken, processorTokens } from '../../analysis/processors/processor';
import { bestContent, bestId, isDefinedToken } from '../../analysis/tokens/ids';
import { idPlaceOf, placeOf } from '../../analysis/tokens/mentions';
import { shiftsAreExplained } from '../../analysis/tokens/shifts';
import type { Folder } from '../../folder/folder';
import { MEDIA_ID_KEY } from '../../formats/kinds/model-config';
import { type IdAloneMention, isIdAlone } from '../../formats/mention';
import { loadsOf } from '../../loaders/loads';
import { hasOwnModelCode } from '../../loaders/models/architectures';
import { groupBy, type NonEmpty } from '../../text/collections';
import { replace } from '../../text/span';
import { quote } from '../../text/wording';
import type { Draft, Rule } from '../rule';
import { moreAt } from '../support/reporting';

const MEDIA = ['image', 'video', 'audio'];
/** Some processors append the few tokens that the tokenizer lacks. */
const MOST_APPENDED = 8;

export const mediaToken: Rule = {
  name: 'media-token',
  severity: 'warning',
  when: 'An image, video or audio ID, at any depth of `config.json`, is no token, or not the one that the processor or its own key names.',
  quiet: 'The model has code of its own; the processor names a token that it may add by itself.',
  fixes: "Write the token's ID.",
  check(folder) {
    const facts = folder.facts('modelConfig');
    const rows = loadsOf(folder).known?.added.rows;
    if (!facts?.whole || rows === undefined || hasOwnModelCode(folder) || shiftsAreExplained(folder)) return [];

    const ids = facts.mentions.filter(isIdAlone).filter(({ key, id }) => id >= 0 && MEDIA_ID_KEY.test(key));
    return [...groupBy(ids, ({ key, id }) => `${key} ${id}`).values()].flatMap((copies) =>
      draftsFor(folder, copies, rows),
    );
  },
};

/** The token that an ID under this key must be, and who says so. */
function wantedFor(
  folder: Folder,
  key: string,
  content: string | undefined,
): Pick<ProcessorToken, 'content' | 'mention'> | undefined {
  const stem = key.replace(/_(id|index)$/, '');
  const named = processorTokens(folder).find((token) => token.key === stem);
  if (named) return named;

  // With nothing named, an image ID on "<|video_pad|>" is still wrong if there is an "<|image_pad|>".
  const own = MEDIA.find((medium) => stem === `${medium}_token`);
  const other = MEDIA.find((medium) => content?.includes(medium));
  const twin = own && other && content?.replace(other, own);
  return twin && isDefinedToken(folder, twin) ? { content: twin } : undefined;
}

function draftsFor(folder: Folder, copies: NonEmpty<IdAloneMention>, rows: number): Draft[] {
  const [{ key, id }] = copies;
  const content = bestContent(folder, id);
  const named = wantedFor(folder, key, content);
  const wantedId = named && bestId(folder, named.content);
  const wanted = wantedId === undefined ? undefined : named;
  const mayBeAppended = named !== undefined && id < rows + MOST_APPENDED;
  if (wanted ? wantedId === id || isPatchToken(folder, id) : content !== undefined || mayBeAppended) return [];

  const fact = `${key} is ${id}, which is ${content === undefined ? 'no token' : quote(content)}`;
  const effect = 'so the model finds no place in the text for its input';
  const plan = () => ({ edits: copies.map((copy) => replace(idPlaceOf(copy), String(wantedId))) });
  return [
    {
      at: idPlaceOf(copies[0]),
      token: wanted?.content,
      message: wanted
        ? `${fact}, but texts hold ${quote(wanted.content)}, ID ${wantedId}, ${effect}. Write ${wantedId}.`
        : `${fact}, ${effect}. Add the token, or write its ID.`,
      related: [
        ...(wanted?.mention ? [{ at: placeOf(wanted.mention), message: 'The token is named here.' }] : []),
        ...moreAt(copies.slice(1).map(idPlaceOf)),
      ],
      fixes: wanted ? [{ title: `Write ${wantedId}, the ID of ${quote(wanted.content)}`, plan }] : [],
    },
  ];
}
