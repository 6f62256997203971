import { markersInTemplates } from '../analysis/chat/stray-markers';
import { templateMentions } from '../analysis/chat/template-mentions';
import { groupKey } from '../analysis/placeholders/families';
import { rolesOf } from '../analysis/tokens/catalog';
import { flaggedTokens } from '../analysis/tokens/flags';
import { placeOf } from '../analysis/tokens/mentions';
import { declareTokens } from '../edits/entries';
import { flagAction } from '../edits/flags';
import type { Folder } from '../folder/folder';
import { slotsByContent } from '../folder/slots';
import { type Flag, MARKER_FLAGS, type NameMention } from '../formats/mention';
import { loadsOf } from '../loaders/loads';
import { groupBy, mapAll, type NonEmpty, uniqueBy } from '../text/collections';
import { isDelimited } from '../text/token-shape';
import { likewise, quote } from '../text/wording';
import type { Draft, Rule } from './rule';
import { onFlag, sharingFinding } from './support/reporting';

export const unmatchableMarker: Rule = {
  name: 'unmatchable-marker',
  severity: 'warning',
  when: "`single_word` is set on a delimited token such as `<|im_start|>`, which then does not match before `user`. Or `normalized` is set on a template's marker, under a normalizer that changes it. Or a template prints a marker that is only an entry of the vocabulary, which no merge builds.",
  quiet: 'Plain words; the mask, pad or unk token, unless it is also bos or eos.',
  fixes: 'Clear the flag; make the entry an added token.',
  check: (folder) => [...singleWords(folder), ...normalizedMarkers(folder), ...unbuiltMarkers(folder)],
};

function draft(folder: Folder, tokens: NonEmpty<NameMention>, flag: Flag, effect: string): Draft {
  const [{ content }] = tokens;

  return {
    ...onFlag(folder, tokens[0], flag),
    token: content,
    message: `${quote(content)} has ${flag} set, ${effect}.${likewise(tokens.length - 1, 'token')} Clear the flag.`,

    fixes: [
      flagAction(
        folder,
        mapAll(tokens, (token) => token.content),
        flag,
        false,
      ),
    ],
  };
}

function singleWords(folder: Folder): Draft[] {
  const standsAlone = (content: string) => {
    const roles = rolesOf(loadsOf(folder).main, content);
    const named = roles.length ? roles : (/^[<[]\|?(mask|pad|unk)\|?[>\]]$/i.exec(content)?.slice(1) ?? []);
    return named.some((role) => /^(mask|pad|unk)$/i.test(role)) && !roles.includes('bos') && !roles.includes('eos');
  };
  const tokens = flaggedTokens(folder, 'single_word', (content) => isDelimited(content) && !standsAlone(content));
  const groups = groupBy(tokens, ({ content }) => groupKey(folder, content));
  return [...groups.values()].map((group) =>
    draft(
      folder,
      group,
      'single_word',
      `so it is not matched where a letter or digit touches it: in ${quote(`${group[0].content}user`)} it falls apart into ordinary pieces`,
    ),
  );
}

function normalizedMarkers(folder: Folder): Draft[] {
  const pipeline = folder.facts('tokenizer')?.pipeline;
  const markers = new Set(templateMentions(folder).map(({ content }) => content));
  if (!pipeline || markers.size === 0) return [];
  // Normalized within a text, the marker must still come out as it does alone.
  const breaks = (content: string) => !pipeline.normalize(`a${content}`).includes(pipeline.normalize(content));
  return flaggedTokens(folder, 'normalized', (content) => markers.has(content) && breaks(content)).map((token) =>
    draft(
      folder,
      [token],
      'normalized',
      `and the normalizer makes it ${quote(pipeline.normalize(token.content))}, so it is not matched right after other text`,
    ),
  );
}

/** BPE reaches an entry only through its merges. An added token is matched before them. */
function unbuiltMarkers(folder: Folder): Draft[] {
  const load = loadsOf(folder).known;
  const entries = markersInTemplates(folder).filter(
    ({ content }) => load?.added.has(content) && !load.added.tokens.has(content),
  );
  const isMerged = entries.length ? load?.merges?.merges.usage() : undefined;
  const unbuilt = uniqueBy(entries, ({ content }) => content).filter(
    ({ content }) => isMerged && !isMerged(content) && !slotsByContent(folder).has(content),
  );
  return sharingFinding(folder, unbuilt).map((markers) => {
    const [first] = markers;
    const tokens = markers.flatMap(({ content }) => {
      const id = load?.added.idOf(content);
      return id === undefined ? [] : [{ content, id, flags: MARKER_FLAGS }];
    });
    const title = markers.length > 1 ? 'Make them added tokens' : 'Make it an added token';
    const plan = () => ({
      edits: declareTokens(folder, tokens),
      intent: { frees: tokens.map(({ content }) => content) },
    });
    return {
      at: placeOf(first),
      token: first.content,
      message: `${quote(first.content)} is in the vocabulary, but it is no added token and no merge builds it, so it falls apart into ordinary pieces.${likewise(markers.length - 1, 'marker')} ${title}.`,
      fixes: [{ title, plan }],
    };
  });
}
