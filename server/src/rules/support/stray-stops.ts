// A list of stops that holds the right ID can hold a mistyped one beside it.
import { isPlaceholder } from '../../analysis/placeholders/families';
import { decodedText } from '../../analysis/tokens/decoded-text';
import { mistypedValue } from '../../analysis/tokens/earlier';
import { bestContent } from '../../analysis/tokens/ids';
import { idPlaceOf } from '../../analysis/tokens/mentions';
import { isNoMarker, meantStop } from '../../analysis/tokens/stops';
import type { Folder } from '../../folder/folder';
import type { IdSetting } from '../../folder/generation';
import { loadsOf } from '../../loaders/loads';
import { removeEntries } from '../../syntax/json/splices';
import { inFile, replace } from '../../text/span';
import { quote } from '../../text/wording';
import type { Draft, Fix } from '../rule';

/** Some models are meant to stop at the end of a line or a sentence, or at a fence of code. */
const SEPARATOR = /^([\s\p{P}`]+|<0x0A>)$/u;

export function strayStopDrafts(folder: Folder, { file, node, mentions }: IdSetting): Draft[] {
  const listed = mentions.map(({ id }) => id);
  return mentions.flatMap((mention): Draft[] => {
    const { id } = mention;
    const content = bestContent(folder, id);
    const isText = content !== undefined && isNoMarker(folder, id);
    const isSuspect = content === undefined ? loadsOf(folder).known : isText || isPlaceholder(folder, content);
    if (id < 0 || !isSuspect || node.type !== 'array') return [];
    const text = content === undefined ? undefined : (decodedText(folder, content) ?? content);
    const meant = meantStop(folder, mention, listed);
    const isShown = mistypedValue(folder, mention, id) !== undefined;
    if (!isShown && (!isText || SEPARATOR.test(text ?? ''))) return [];

    const wanted = meant === undefined ? '' : `Write ${meant}, the ID of ${quote(bestContent(folder, meant) ?? '')}`;
    const at = idPlaceOf(mention);
    const fact =
      text === undefined
        ? 'which is no token'
        : isText
          ? `which is the ordinary text ${quote(text)}, so generation stops wherever the model writes that`
          : `which is the placeholder ${quote(text)}`;
    const removing: Fix = {
      title: `Remove ${id} from the list`,
      onRequest: true,
      plan: () => ({
        edits: inFile(
          file,
          removeEntries(node, (item) => item === mention.entry),
        ),
      }),
    };
    return [
      {
        at,
        token: content,
        message: `eos_token_id lists ${id}, ${fact}. ${wanted || 'Write the ID that you meant, or remove it'}.`,
        fixes: [
          ...(wanted ? [{ title: wanted, plan: () => ({ edits: [replace(at, String(meant))] }) }] : []),
          removing,
        ],
      },
    ];
  });
}
