import type { Edit } from '../text/span';
import { TextBuffer } from '../text/text-buffer';
import { type Facts, guarded, LARGEST_FILE, noFacts } from './facts';
import { type FileKind, formatOf, kindOfName } from './file-kinds';
import type { BinaryFormat, ByteSource } from './format';
import { impostor } from './impostors';
import type { FileProblem } from './problems';
import type { TextFile } from './text-file';

const HEAD = 4096;

/** One version of a file that is no text. Only the ranges that its format needs are read. */
export class BinaryFile {
  readonly kind: FileKind | undefined;
  private read: Facts | undefined;
  private whole: Uint8Array | undefined;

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

  /** Only for a format that can be edited. Its facts are read from these very bytes, whatever happens on disk later. */
  get content(): Uint8Array {
    return (this.whole ??= this.bytes.read({ start: 0, end: this.bytes.size }));
  }

  edited(edits: Edit[]): BinaryFile {
    return new BinaryFile(this.name, bytesInMemory(this.format.edit!(this.content, edits)));
  }

  private get format(): BinaryFormat {
    return formatOf(this.kind) as BinaryFormat;
  }

  private readFacts(): Facts {
    const [facts, { size }, isHeldWhole] = [noFacts(), this.bytes, this.format.edit !== undefined];
    const fileProblem: FileProblem | undefined =
      isHeldWhole && size > LARGEST_FILE
        ? { cause: 'too-large', at: { start: 0, end: 0 }, size }
        : (this.fileProblem ?? impostor(this.head, false));
    if (fileProblem) return { ...facts, fileProblem, whole: false };

    this.format.read({ file: this.name, bytes: isHeldWhole ? bytesInMemory(this.content) : this.bytes, facts });
    return facts;
  }
}

export const bytesInMemory = (bytes: Uint8Array): ByteSource => ({
  size: bytes.length,
  read: ({ start, end }) => bytes.subarray(start, end),
});

export type FolderFile = TextFile | BinaryFile;
