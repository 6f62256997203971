// What llama.cpp adds by itself when it loads a tokenizer: see llama-vocab.cpp.
import type { GgufTokenizer } from '../../formats/gguf';
import { PIECE_TYPE } from '../../formats/sentencepiece/proto';
import { entryOf } from '../../text/collections';
import { memoize } from '../../text/keeping';
import converter from './converter.json';
import { type Export, kindOfType } from './export';

const STOPPING_ROLES = ['eos', 'eot', 'eom', 'fim_pad', 'fim_rep', 'fim_sep'];
/** By the kind of tokenizer, where the file names none. */
const USUAL_IDS: Record<string, Record<string, number>> = {
  llama: { unk: 0, bos: 1, eos: 2 },
  gpt2: { bos: 11, eos: 11 },
  t5: { pad: 0, eos: 1, unk: 2 },
};
/** Those of gpt-oss, which a server needs to see. */
const ALWAYS_VISIBLE = ['<|channel|>', '<|message|>', '<|start|>', '<|constrain|>'];

type Written = Omit<Export, 'stopIds' | 'addsBos' | 'addsEos' | 'insistsOnBos'> &
  Pick<GgufTokenizer, 'addsBos' | 'addsEos'>;

export function asLoaded(written: Written, model: string, idOf: (content: string) => number | undefined): Export {
  const has = (...names: string[]) => names.every((name) => idOf(name) !== undefined);
  const goesOnAfterEnd = (has('<|call|>') || has('<|calls|>')) && (has('<|return|>') || has('<|flush|>'));
  const idsOf = (names: (string | false)[]) => names.flatMap((name) => (name ? (idOf(name) ?? []) : []));
  const spared = idsOf([goesOnAfterEnd && '<|end|>', has('<|tool_response>') && '</s>']);
  const named = idsOf(converter.stopNames).filter((id) => !spared.includes(id));
  const visible = idsOf([...ALWAYS_VISIBLE, goesOnAfterEnd && '<|end|>']);
  const roleIds = new Map([...Object.entries(entryOf(USUAL_IDS, model) ?? {}), ...written.roleIds]);
  const byRole = STOPPING_ROLES.flatMap((role) => roleIds.get(role) ?? []);
  const insistsOnBos = model === 'gemma4';
  return {
    ...written,
    roleIds,
    insistsOnBos,
    addsBos: insistsOnBos || (written.addsBos ?? model === 'llama'),
    addsEos: written.addsEos ?? false,
    stopIds: [...new Set([...byRole, ...named])].filter((id) => !spared.includes(id)),
    kindOf: (id) => (visible.includes(id) ? 'visible' : named.includes(id) ? 'control' : written.kindOf(id)),
  };
}

export const exportInFile = memoize((tokenizer: GgufTokenizer): Export => {
  const {
    model,
    name,
    preTokenizer,
    addsBos,
    addsEos,
    isEmbedder,
    vocabulary,
    typeAt,
    scoreAt,
    roleIds,
    templates,
    addsSpace,
  } = tokenizer;
  const isSentencePiece = model === 'llama';
  const hasOneScore = () =>
    Array.from({ length: 20 }, (_, step) => scoreAt?.(Math.floor((step * vocabulary.highestId) / 20))).every(
      (score) => score === -1000,
    );
  const written: Written = {
    file: vocabulary.file,
    vocabulary,
    contentOf: (id) => vocabulary.contentOf(id),
    kindOf: (id) => (vocabulary.hasId(id) ? kindOfType(typeAt(id)) : 'plain'),
    isByte: (id) => vocabulary.hasId(id) && typeAt(id) === PIECE_TYPE.byte,
    roleIds,
    templates,
    lacksScores: isSentencePiece && hasOneScore(),
    addsSpace: isSentencePiece ? (addsSpace ?? true) : undefined,
    addsBos: addsBos ?? ((model === 'gpt2' && converter.preTokenizersWithBos.includes(preTokenizer)) || undefined),
    addsEos,
    isEmbedder,
    mayStrip: /phi-?3|modern-bert|jina|nomic/i.test(name),
  };
  return asLoaded(written, model, (content) => vocabulary.idOf(content));
});
