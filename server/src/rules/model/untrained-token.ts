import { sampleChat } from '../../analysis/chat/sample-chat';
import { templateMentions } from '../../analysis/chat/template-mentions';
import { isFree } from '../../analysis/placeholders/families';
import { rolesOf } from '../../analysis/tokens/catalog';
import { nameMentions, placeOf } from '../../analysis/tokens/mentions';
import { isAdapter } from '../../analysis/weights/adapter';
import { embeddingOf } from '../../analysis/weights/embedding';
import { isUntrained, rowState } from '../../analysis/weights/rows';
import { loraArguments } from '../../analysis/weights/training-advice';
import type { Folder } from '../../folder/folder';
import { loadsOf } from '../../loaders/loads';
import { groupBy } from '../../text/collections';
import { list, quote } from '../../text/wording';
import type { Draft, Rule } from '../rule';
import { modelPlace, sharingFinding } from '../support/reporting';

type Token = { content: string; id: number };

export const untrainedToken: Rule = {
  name: 'untrained-token',
  severity: 'warning',
  when: "The chat template prints a token whose [row was never trained](weights.md#untrained-rows), and which the folder's adapter, if it has one, does not train either. An adapter's eos token counts as printed. For any other named token, it is info.",
  quiet: 'The token is a free placeholder or only pads; the weights cannot be read.',
  check(folder) {
    const load = loadsOf(folder).known;
    if (!load || !embeddingOf(folder)?.canJudge) return [];

    const printed = printedTokens(folder);
    const isNamed = (content: string) =>
      printed.has(content) || (!isFree(folder, content) && rolesOf(load, content).join() !== 'pad');
    const untrained = [...load.added.tokens.values()].flatMap(({ content, id }) =>
      id !== undefined && isNamed(content) && isUntrained(rowState(folder, id)) ? [{ content, id }] : [],
    );
    return [...groupBy(untrained, ({ content }) => printed.has(content))].flatMap(([arePrinted, tokens]) =>
      sharingFinding(folder, tokens).map((group) => draft(folder, group, arePrinted)),
    );
  },
};

function printedTokens(folder: Folder): Set<string> {
  const eos = isAdapter(folder) ? loadsOf(folder).main.specials.roles.get('eos') : undefined;
  const files = loadsOf(folder).main.templates.map(({ at }) => at.file);
  const inTemplates = templateMentions(folder).filter(({ file }) => files.includes(file));
  return new Set(
    [...(sampleChat(folder)?.markers ?? []), ...inTemplates, eos].flatMap((token) => token?.content ?? []),
  );
}

function draft(folder: Folder, tokens: [Token, ...Token[]], arePrinted: boolean): Draft {
  const [{ content, id }, ...others] = tokens;
  const named = list(tokens.map((token) => `${quote(token.content)} (ID ${token.id})`));
  const [rows, they] = others.length ? ['rows of', 'them'] : ['row of', 'it'];
  const sign = rowState(folder, id) === 'twin' ? 'is nearly the same as another' : 'has almost no length';
  const fact = `The ${rows} ${named} ${others.length ? 'were' : 'was'} never trained${isAdapter(folder) ? `, in the base or by this adapter` : ''}: row ${id} ${sign}.`;

  const lora = loraArguments(
    folder,
    tokens.map((token) => token.id),
  );
  const remedy = isAdapter(folder)
    ? `So the model has not learnt to read or write ${they}. In the next run, give LoraConfig ${lora}.`
    : `Chats hold ${they}, and a run with a frozen embedding cannot learn ${they}. Train the embedding: with LoRA, give LoraConfig ${lora}.`;
  const mentions = nameMentions(folder, content);
  const marker = mentions.find(({ kind }) => kind === 'template');
  return {
    at: mentions[0] ? placeOf(mentions.find(({ table }) => table === 'config') ?? mentions[0]) : modelPlace(folder),
    token: content,
    others: others.map((token) => token.content),
    severity: arePrinted ? 'warning' : 'info',
    message: `${fact} ${arePrinted ? remedy : `Train ${they} before use.`}`,
    related: marker ? [{ at: placeOf(marker), message: 'The template prints it.', sameFault: true }] : [],
  };
}
