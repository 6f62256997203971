import type { Edit, Span } from '../text/span';
import { TextBuffer } from '../text/text-buffer';
import { type Facts, guarded, LARGEST_FILE, noFacts } from './facts';
import { type FileKind, formatOf, kindOfName } from './file-kinds';
import type { BinaryFormat, ByteSource } from './format';
import { impostor } from './impostors';
import { type FileProblem, ReadFailure } from './problems';
import type { TextFile } from './text-file';

const HEAD = 4096;

/** One version of a file that is no text. Only the ranges that its format needs are read. */
export class BinaryFile implements ByteSource {
  readonly kind: FileKind | undefined;
  readonly size: number;
  /** Why the disk did not give bytes that were asked for. */
  failure: string | undefined;
  private parsed: Facts | undefined;
  private start = TextBuffer.from('');
  private whole: Uint8Array | undefined;

  constructor(
    readonly name: string,
    private readonly source: ByteSource,
  ) {
    this.kind = kindOfName(name);
    this.size = source.size;
  }

  get facts(): Facts {
    return (this.parsed ??= guarded(() => this.readFacts()));
  }

  /** What stands in its place, as text: an LFS pointer or a web page. */
  get head(): TextBuffer {
    return this.facts.fileProblem ? this.start : TextBuffer.from('');
  }

  /** Only for a format that can be edited. Its facts are read from these very bytes, whatever happens on disk later. */
  get content(): Uint8Array {
    return (this.whole ??= this.read({ start: 0, end: this.size }));
  }

  read(span: Span): Uint8Array {
    try {
      return this.source.read(span);
    } catch (error) {
      if (error instanceof ReadFailure) this.failure = error.message;
      throw error;
    }
  }

  edited(edits: Edit[]): BinaryFile {
    const { edit } = this.format;
    if (!edit) throw new Error(`${this.name} is never written.`);
    return new BinaryFile(this.name, bytesInMemory(edit(this.content, edits)));
  }

  private get format(): BinaryFormat {
    return formatOf(this.kind) as BinaryFormat;
  }

  private readFacts(): Facts {
    const { size } = this;
    const isHeldWhole = this.format.edit !== undefined;
    this.start = new TextBuffer(this.read({ start: 0, end: Math.min(HEAD, size) }));
    const fileProblem: FileProblem | undefined =
      isHeldWhole && size > LARGEST_FILE
        ? { cause: 'too-large', at: { start: 0, end: 0 }, size }
        : impostor(this.start, false);
    if (fileProblem) return { ...noFacts(), fileProblem, whole: false };

    const facts = noFacts();
    this.format.read({ file: this.name, bytes: isHeldWhole ? bytesInMemory(this.content) : this, facts });
    return facts;
  }
}

export const bytesInMemory = (bytes: Uint8Array): ByteSource => ({
  size: bytes.length,
  read: ({ start, end }) => bytes.subarray(start, end),
});

export type FolderFile = TextFile | BinaryFile;
