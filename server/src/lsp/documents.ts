import path from 'node:path';
import type { TextDocumentContentChangeEvent, TextDocumentItem } from 'vscode-languageserver';
import { type DiskFacts, TextFile } from '../formats/text-file';
import { readText, sizeOf } from '../host/disk';
import { TextBuffer } from '../text/text-buffer';
import { bomLength } from '../text/utf8';
import type { EditorBuffer } from '../workspace/workspace';

/** An editor's buffer. Its bytes are patched in place, so only the newest `source` may be used. */
export class OpenDocument implements EditorBuffer {
  readonly uri: string;
  version: number;
  isEdited = false;
  private source: TextFile;
  private stamp = '';
  /** Some editors send a byte-order mark as part of the text; then the buffer alone tells. */
  private readonly showsBom: boolean;

  constructor(
    { uri, version, text }: Omit<TextDocumentItem, 'text'> & { text: string | TextBuffer },
    name: string,
    /** Absent for a document that is not on disk. */
    private readonly directory: string | undefined,
  ) {
    this.uri = uri;
    this.version = version;
    this.source = new TextFile(name, typeof text === 'string' ? TextBuffer.from(text) : text);
    this.showsBom = bomLength(this.source.text.bytes) > 0;
  }

  get text(): TextBuffer {
    return this.source.text;
  }

  change(version: number, changes: TextDocumentContentChangeEvent[]): void {
    this.version = version;
    this.isEdited = true;
    for (const change of changes) {
      const { text } = this.source;
      const splices =
        'range' in change
          ? [{ start: text.offsetAt(change.range.start), end: text.offsetAt(change.range.end), text: change.text }]
          : text.spliceTo(TextBuffer.from(change.text));
      for (const splice of splices) this.source = this.source.next(text, text.patch(splice));
    }
  }

  /** The text, with what the disk says of its encoding: an editor hides that. */
  current(stamp: string): TextFile {
    const { name, text, disk } = this.source;
    const { directory } = this;
    if (directory === undefined || stamp === this.stamp) return this.source;
    this.stamp = stamp;
    // A mark or another encoding would give the file another size than the text.
    const onDisk = sizeOf(path.join(directory, name)) === text.bytes.length ? {} : readText(directory, name).disk;
    const now: DiskFacts = {
      hiddenBom: onDisk.hiddenBom && !this.showsBom,
      fileProblem:
        onDisk.fileProblem?.cause === 'utf-16' || onDisk.fileProblem?.cause === 'not-utf8'
          ? onDisk.fileProblem
          : undefined,
    };
    if (Boolean(now.hiddenBom) !== Boolean(disk.hiddenBom) || now.fileProblem?.cause !== disk.fileProblem?.cause) {
      this.source = this.source.next(text, { start: 0, oldEnd: 0, newEnd: 0 }, now);
    }
    return this.source;
  }
}
