import compiled from './kernel/compiled.json';
import * as functions from './kernel/functions';
import { At, Cell, Capacity, type Shape } from './kernel/layout';
import { useMemory } from './kernel/machine';

/** So many texts, of so many bytes in all. */
export interface Texts {
  count: number;
  length: number;
}

interface Instance {
  buffer: ArrayBuffer;
  functions: typeof functions;
}

const PAGE = 2 ** 16;
const FULLEST_TABLE = 0.6;

/**
 * The functions of `kernel/`, with a memory of their own that holds one pool of texts. They check no bounds: before a
 * call that may add texts, ask `hasRoom`.
 */
export class Kernel {
  readonly bytes: Uint8Array;
  /** Symbol `s` is `bytes` from `starts[s]` to `starts[s + 1]`. */
  readonly starts: Uint32Array;
  private readonly view: DataView;
  private readonly functions: typeof functions;

  constructor(preferred: 'webassembly' | 'javascript', { count, length }: Texts = { count: 0, length: 0 }) {
    const slots = 2 ** Math.ceil(Math.log2((count + 1) / FULLEST_TABLE));
    const startsAt = At.Slots + 4 * slots;
    const textsAt = startsAt + 4 * slots;
    const size = textsAt + Math.ceil(length) + Capacity.Overreach;
    const instance = (preferred === 'webassembly' && inWebAssembly(size)) || inJavaScript(size);
    this.functions = instance.functions;
    this.view = new DataView(instance.buffer);
    // A page that is read before it is written faults twice.
    this.bytes = new Uint8Array(instance.buffer).fill(0, At.Slots, startsAt);
    this.starts = new Uint32Array(instance.buffer, startsAt, slots).fill(textsAt, 0, 1);
    this.view.setInt32(At.SlotCount, slots, true);
  }

  get symbolCount(): number {
    return this.word(At.SymbolCount);
  }

  /** Where the next text goes. */
  get end(): number {
    return this.word(this.starts.byteOffset + 4 * this.symbolCount);
  }

  hasRoom(count: number, length: number): boolean {
    const hasSlots = this.symbolCount + count <= FULLEST_TABLE * this.starts.length;
    return hasSlots && this.end + length + Capacity.Overreach <= this.bytes.length;
  }

  find(start: number, end: number): number {
    return this.onOwnMemory().find(start, end);
  }

  intern(start: number, end: number): number {
    return this.onOwnMemory().intern(start, end);
  }

  /** The cells hold until the next call. `kinds` has a bit for each kind among them. */
  readEntries(window: Uint8Array, shape: Shape, offset: number, most: number): { cells: Uint32Array; kinds: number } {
    this.setWindow(window);
    const count = this.onOwnMemory().readEntries(shape, offset, most);
    return { cells: new Uint32Array(this.bytes.buffer, At.Cells, count * Cell.Width), kinds: this.word(At.Kinds) };
  }

  /** Of a window that begins inside a string. The text holds until the next call. */
  decode(window: Uint8Array): { taken: number; text: Uint8Array } {
    this.setWindow(window);
    this.view.setInt32(At.DecodedEnd, At.Decoded, true);
    const taken = this.onOwnMemory().decodeFrom(At.Window) - At.Window;
    return { taken, text: this.bytes.subarray(At.Decoded, this.word(At.DecodedEnd)) };
  }

  private setWindow(window: Uint8Array): void {
    this.bytes.set(window, At.Window);
    this.bytes[At.Window + window.length] = 0;
  }

  private onOwnMemory(): typeof functions {
    useMemory(this.view);
    return this.functions;
  }

  private word(at: number): number {
    return this.view.getInt32(at, true);
  }
}

/** As much of the input as a kernel takes at once. */
export const windowAt = (input: Uint8Array, offset: number): Uint8Array =>
  input.subarray(offset, offset + Capacity.Window);

const inJavaScript = (size: number): Instance => ({ buffer: new ArrayBuffer(size), functions });

let compiledModule: WebAssembly.Module | undefined;
/** `node --jitless` has none. */
let mayUseWebAssembly = typeof WebAssembly !== 'undefined';

export function forgoWebAssembly(): void {
  mayUseWebAssembly = false;
}

function inWebAssembly(size: number): Instance | undefined {
  if (!mayUseWebAssembly) return undefined;
  try {
    const memory = new WebAssembly.Memory({ initial: Math.ceil(size / PAGE) });
    compiledModule ??= new WebAssembly.Module(Uint8Array.from(compiled));
    const { exports } = new WebAssembly.Instance(compiledModule, { env: { memory } });
    return { buffer: memory.buffer, functions: exports as typeof functions };
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    // Electron has addresses for about 120 memories. V8 collects all garbage before each refusal, so ask no more.
    forgoWebAssembly();
    return undefined;
  }
}
