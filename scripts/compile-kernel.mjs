// Compiles the kernel to WebAssembly, as a file that the source imports.
import asc from 'assemblyscript/asc';
import fs from 'node:fs';
import path from 'node:path';

const KERNEL = 'server/src/syntax/json/kernel';

/** Takes the place of machine.ts. */
const MACHINE = `
  export type Int = i32;
  export function byteAt(at: Int): Int { return load<u8>(at); }
  export function setByte(at: Int, byte: Int): void { store<u8>(at, byte); }
  export function wordAt(at: Int): Int { return load<i32>(at); }
  export function setWord(at: Int, word: Int): void { store<i32>(at, word); }
  export function times(a: Int, b: Int): Int { return a * b; }
  export function trailingZeros(word: Int): Int { return ctz(word); }
`;

function readFile(name) {
  if (path.basename(name) === 'machine.ts') return MACHINE;
  return fs.existsSync(name) ? fs.readFileSync(name, 'utf8') : null;
}

export async function compileKernel() {
  const options = ['-O3', '--runtime', 'stub', '--importMemory', '--outFile', `${KERNEL}/compiled.json`];
  const { error } = await asc.main([`${KERNEL}/functions.ts`, ...options], {
    stderr: process.stderr,
    readFile,
    writeFile: (name, bytes) => fs.writeFileSync(name, JSON.stringify([...bytes])),
  });
  if (error) throw error;
}
