// What llama.cpp adds by itself when it loads a tokenizer: see llama-vocab.cpp.
import converter from './converter.json';
import type { GgufTokenizer } from '../../formats/gguf';
import { PIECE_TYPE } from '../../formats/sentencepiece/proto';
import { entryOf, memoize } from '../../text/collections';
import { type Export, kindOfType } from './export';

const STOPPING_ROLES = ['eos', 'eot', 'eom', 'fim_pad', 'fim_rep', 'fim_sep'];
/** By the kind of tokenizer, where the file names none. */
const USUAL_EOS: Record<string, number> = { llama: 2, gpt2: 11, t5: 1 };
/** Those of gpt-oss, which a server needs to see. */
const ALWAYS_VISIBLE = ['<|channel|>', '<|message|>', '<|start|>', '<|constrain|>'];

type Written = Omit<Export, 'stopIds'>;

export function asLoaded(written: Written, model: string, idOf: (content: string) => number | undefined): Export {
  const has = (...names: string[]) => names.every((name) => idOf(name) !== undefined);
  const goesOnAfterEnd = (has('<|call|>') || has('<|calls|>')) && (has('<|return|>') || has('<|flush|>'));
  const idsOf = (names: (string | false)[]) => names.flatMap((name) => (name ? (idOf(name) ?? []) : []));
  const spared = idsOf([goesOnAfterEnd && '<|end|>', has('<|tool_response>') && '</s>']);
  const named = idsOf(converter.stopNames).filter((id) => !spared.includes(id));
  const visible = idsOf([...ALWAYS_VISIBLE, goesOnAfterEnd && '<|end|>']);
  const byRole = STOPPING_ROLES.flatMap(
    (role) => written.roleIds.get(role) ?? (role === 'eos' ? entryOf(USUAL_EOS, model) : undefined) ?? [],
  );
  return {
    ...written,
    stopIds: [...new Set([...byRole, ...named])].filter((id) => !spared.includes(id)),
    kindOf: (id) => (visible.includes(id) ? 'visible' : named.includes(id) ? 'control' : written.kindOf(id)),
  };
}

export const exportInFile = memoize((tokenizer: GgufTokenizer): Export => {
  const { model, name, vocabulary, typeAt, scoreAt, roleIds, templates, addsSpace } = tokenizer;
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
    mayStrip: /phi-?3|modern-bert|jina|nomic/i.test(name),
  };
  return asLoaded(written, model, (content) => vocabulary.idOf(content));
});
