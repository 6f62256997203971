import { TextBuffer } from '../text/text-buffer';
import { guarded, noFacts, type Facts } from './facts';
import { formatOf, kindOfName, type FileKind } from './file-kinds';
import type { BinaryFormat, ByteSource } from './format';
import { impostor } from './impostors';
import type { FileProblem } from './problems';
import type { TextFile } from './text-file';

const HEAD = 4096;

/** One version of a file that is no text. Only the ranges that its format needs are read, and only once. */
export class BinaryFile {
  readonly kind: FileKind | undefined;
  private read: Facts | undefined;

  constructor(
    readonly name: string,
    readonly bytes: ByteSource,
    private readonly fileProblem?: FileProblem,
  ) {
    this.kind = kindOfName(name);
  }

  get facts(): Facts {
    return (this.read ??= guarded(() => this.readFacts()));
  }

  /** Its first bytes as text, for what stands in its place: an LFS pointer or a web page. */
  get head(): TextBuffer {
    return new TextBuffer(this.bytes.read({ start: 0, end: Math.min(HEAD, this.bytes.size) }));
  }

  private readFacts(): Facts {
    const facts = noFacts();
    const fileProblem = this.fileProblem ?? impostor(this.head, false);
    if (fileProblem) return { ...facts, fileProblem, whole: false };
    (formatOf(this.kind) as BinaryFormat).read({ file: this.name, bytes: this.bytes, facts });
    return facts;
  }
}

export const bytesInMemory = (bytes: Uint8Array): ByteSource => ({
  size: bytes.length,
  read: ({ start, end }) => bytes.subarray(start, end),
});

export type FolderFile = TextFile | BinaryFile;
