// The field numbers and values of sentencepiece_model.proto.

export const MODEL = { pieces: 1, trainerSpec: 2, normalizerSpec: 3 };
export const PIECE = { text: 1, score: 2, type: 3 };
export const PIECE_TYPE = { normal: 1, unknown: 2, control: 3, userDefined: 4, unused: 5, byte: 6 };
export const TRAINER = { modelType: 3 };
export const NORMALIZER = { charsmap: 2 };
export const BPE_MODEL = 2;

/** The trainer's fields for each role. The library finds a role's piece by this name. */
export const ROLE_FIELDS = {
  unk: { id: 40, piece: 45, usual: '<unk>' },
  bos: { id: 41, piece: 46, usual: '<s>' },
  eos: { id: 42, piece: 47, usual: '</s>' },
};
export const PAD_FIELDS = { piece: 48, usual: '<pad>' };
