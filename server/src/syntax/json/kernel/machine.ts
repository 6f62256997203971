// What the kernel stands on when it runs as JavaScript. scripts/compile-kernel.mjs has the same for WebAssembly.

/** Of 32 bits, with a sign. */
export type Int = number;

let memory: DataView;

export function useMemory(view: DataView): void {
  memory = view;
}

export const byteAt = (at: Int): Int => memory.getUint8(at);
export const setByte = (at: Int, byte: Int): void => memory.setUint8(at, byte);

/** Four bytes, the first one lowest. */
export const wordAt = (at: Int): Int => memory.getInt32(at, true);
export const setWord = (at: Int, word: Int): void => memory.setInt32(at, word, true);

export const times = Math.imul;
export const trailingZeros = (word: Int): Int => 31 - Math.clz32(word & -word);
