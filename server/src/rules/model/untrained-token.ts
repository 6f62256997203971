import { sampleChat } from '../../analysis/chat/sample-chat';
import { templateMentions } from '../../analysis/chat/template-mentions';
import { isFree } from '../../analysis/placeholders/families';
import { rolesOf } from '../../analysis/tokens/catalog';
import { nameMentions, placeOf } from '../../analysis/tokens/mentions';
import { isAdapter } from '../../analysis/weights/adapter';
import { embeddingOf, outputModule, tokenizerOf } from '../../analysis/weights/embedding';
import { hasUntrainedOutput, isUntrained, rowFault, rowState } from '../../analysis/weights/rows';
import { loraArguments } from '../../analysis/weights/training-advice';
import type { Folder } from '../../folder/folder';
import { loadsOf } from '../../loaders/loads';
import { groupBy, type NonEmpty } from '../../text/collections';
import { memoize } from '../../text/keeping';
import { list, quote } from '../../text/wording';
import type { Draft, Related, Rule } from '../rule';
import { modelPlace, sharingFinding } from '../support/reporting';

type Token = { content: string; id: number };

export const untrainedToken: Rule = {
  name: 'untrained-token',
  severity: 'warning',
  when: "The chat template prints a token whose [row was never trained](weights.md#untrained-rows), and which the folder's adapter, if it has one, does not train either. An adapter's eos token counts as printed. So does an untied model's output row for the token that ends a reply, in a merged model too. An adapter without tokenizer files is judged by its base's. So do the tokens that an adapter's tokenizer has and its base's lacks. For any other named token, it is info. `check-data` reports the added tokens that the rows use, and it is an error if one has no row at all.",
  quiet: 'The token is a free placeholder or only pads; the weights cannot be read.',
  check(folder) {
    const tokenizer = tokenizerOf(folder);
    const load = loadsOf(tokenizer).known;
    if (!load || !embeddingOf(folder)?.canJudge) return [];

    const printed = printedTokens(folder);
    const isNamed = (content: string) =>
      printed.has(content) ||
      (tokenizer === folder && !isFree(folder, content) && rolesOf(load, content).join() !== 'pad');
    const named = load.added.tokens
      .values()
      .flatMap(({ content, id }) => (id !== undefined && isNamed(content) ? [{ content, id }] : []));
    const untrained = named.filter(({ id }) => isUntrained(rowState(folder, id)));
    const closers = sampleChat(tokenizer)?.turnEnds ?? [loadsOf(tokenizer).main.specials.roles.get('eos')?.content];
    const unwritable = named.filter(
      (token) => closers.includes(token.content) && !untrained.includes(token) && hasUntrainedOutput(folder, token.id),
    );
    return [
      ...[...groupBy(untrained, (token) => useOf(folder, token))].flatMap(([use, tokens]) =>
        sharingFinding(folder, tokens).map((group) => draft(folder, group, use)),
      ),
      ...sharingFinding(folder, unwritable).map((group) => outputDraft(folder, group, named)),
    ];
  },
  harm: ['uses an untrained token', 'use an untrained token'],
  checkExamples(examples, { signs: { folder }, cut }) {
    const faulty = faultyRows(folder);
    if (faulty.size === 0) return undefined;
    const ids = [
      ...new Set(
        examples.flatMap(({ ids, survey }) =>
          survey.notable.flatMap((index) => (index < cut.at ? (ids[index] ?? []) : [])).filter((id) => faulty.has(id)),
        ),
      ),
    ];
    const missing = ids.find((id) => rowState(folder, id) === 'missing');
    const names = (missing === undefined ? ids : [missing]).flatMap((id) => faulty.get(id) ?? []);
    const [token] = names;
    if (token === undefined) return undefined;
    const uses = `The row uses ${list(names.map(quote))}`;
    if (missing !== undefined)
      return {
        severity: 'error',
        token,
        fact: `${uses}, ID ${missing}, which is past the end of the embedding, so training raises.`,
        remedy: 'Call resize_token_embeddings on the model first.',
      };
    return {
      cause: ids.toSorted().join(),
      token,
      fact: `${uses}, which ${ids.length > 1 ? 'were' : 'was'} never trained. A run with a frozen embedding cannot learn that.`,
      remedy: `Train the embedding: with LoRA, give LoraConfig ${loraArguments(folder, ids)}.`,
    };
  },
};

/** The added tokens whose row is missing or untrained, by ID. */
const faultyRows = memoize((folder: Folder): Map<number, string> => {
  const tokens = embeddingOf(folder) ? loadsOf(folder).main.added.tokens.values() : [];
  return new Map(
    tokens.flatMap(({ id, content }) => (id !== undefined && rowFault(folder, id) ? [[id, content]] : [])),
  );
});

/** The adapter's config is where the remedy goes. */
const inAdapterConfig = (folder: Folder): Related[] =>
  isAdapter(folder) ? [{ at: modelPlace(folder), message: 'This adapter does not train it.', sameFault: true }] : [];

function outputDraft(folder: Folder, [{ content, id }]: NonEmpty<Token>, named: Token[]): Draft {
  const ids = named.map((token) => token.id).filter((other) => hasUntrainedOutput(folder, other));
  const cause = isAdapter(folder) ? ': this adapter trains only the input embedding' : '';
  return {
    at: modelPlace(folder),
    token: content,
    message: `${quote(content)} (ID ${id}) ends a reply, but its output row in ${outputModule(folder)} was never trained${cause}. So the model reads the token but has not learnt to write it, and never stops. In the next run, give LoraConfig ${loraArguments(folder, ids)}.`,
  };
}

export const printedTokens = memoize((folder: Folder): Set<string> => {
  const tokenizer = tokenizerOf(folder);
  const { specials, templates } = loadsOf(tokenizer).main;
  const eos = isAdapter(folder) ? specials.roles.get('eos') : undefined;
  const inTemplates = templateMentions(tokenizer).filter(({ file }) => templates.some(({ at }) => at.file === file));
  return new Set(
    [...(sampleChat(tokenizer)?.markers ?? []), ...inTemplates, eos].flatMap((token) => token?.content ?? []),
  );
});

type Use = 'printed' | 'new' | 'idle';

/** A token that was added for this adapter is meant to be used, whatever the template prints. */
function useOf(folder: Folder, { content }: Token): Use {
  if (printedTokens(folder).has(content)) return 'printed';
  const inBase = isAdapter(folder) && folder.base ? loadsOf(folder.base).known?.added : undefined;
  return inBase && !inBase.has(content) ? 'new' : 'idle';
}

function draft(folder: Folder, tokens: NonEmpty<Token>, use: Use): Draft {
  const isUsed = use !== 'idle';
  const [{ content, id }, ...others] = tokens;
  const named = list(tokens.map((token) => `${quote(token.content)} (ID ${token.id})`));
  const they = others.length ? 'them' : 'it';
  const sign = rowState(folder, id) === 'twin' ? "is almost identical to another token's" : 'has a norm near zero';
  const fact = `${named} ${others.length ? 'were' : 'was'} never trained${isAdapter(folder) ? `, in the base or by this adapter` : ''}: embedding row ${id} ${sign}.`;

  const lora = loraArguments(
    folder,
    tokens.map((token) => token.id),
  );
  const effect = isAdapter(folder)
    ? `So the model has not learnt to read or write ${they}. In the next run`
    : `The chat template prints ${they}, and a run with a frozen embedding cannot learn ${they}. Train the embedding: with LoRA`;
  const remedy = isUsed
    ? effect
    : `The chat template does not print ${they}. If your data holds ${they}, train the embedding: with LoRA`;
  const mentions = nameMentions(folder, content);
  const markers = tokens.flatMap(
    (token) => nameMentions(folder, token.content).find(({ kind }) => kind === 'template') ?? [],
  );
  const at = mentions[0] && placeOf(mentions.find(({ table }) => table === 'config') ?? mentions[0]);
  return {
    at: at ?? modelPlace(folder),
    token: content,
    others: others.map((token) => token.content),
    severity: isUsed ? 'warning' : 'info',
    message: `${fact} ${remedy}, give LoraConfig ${lora}.`,
    related: [
      ...markers.map((marker) => ({ at: placeOf(marker), message: 'The template prints it.', sameFault: true })),
      ...(at && isUsed ? inAdapterConfig(folder) : []),
    ],
  };
}
