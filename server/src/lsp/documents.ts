import fs from 'node:fs';
import path from 'node:path';
import type { TextDocumentContentChangeEvent, TextDocumentItem } from 'vscode-languageserver';
import { SourceFile, type DiskFacts } from '../formats/source-file';
import { readSource, sizeOf, stampOf } from '../host/disk';
import { TextBuffer } from '../text/text-buffer';
import { markLength } from '../text/utf8';

/** An editor's buffer. Its bytes are patched in place, so only the newest `source` may be used. */
export class OpenDocument {
  readonly uri: string;
  version: number;
  private source: SourceFile;
  private stamp = '';
  /** Some editors send a byte-order mark as part of the text; then the buffer alone tells. */
  private readonly showsMark: boolean;

  constructor(
    { uri, version, text }: Omit<TextDocumentItem, 'text'> & { text: string | TextBuffer },
    name: string,
    /** Absent for a document that is not on disk. */
    private readonly directory: string | undefined,
  ) {
    this.uri = uri;
    this.version = version;
    this.source = new SourceFile(name, typeof text === 'string' ? TextBuffer.from(text) : text);
    this.showsMark = markLength(this.source.text.bytes) > 0;
  }

  change(version: number, changes: TextDocumentContentChangeEvent[]): void {
    this.version = version;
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
  current(): SourceFile {
    const { name, text, disk } = this.source;
    const stamp = this.directory === undefined ? '' : stampOf(path.join(this.directory, name));
    if (stamp === this.stamp) return this.source;
    this.stamp = stamp;
    // A mark or another encoding would give the file another size than the text.
    const onDisk =
      sizeOf(path.join(this.directory!, name)) === text.bytes.length ? {} : readSource(this.directory!, name).disk;
    const now: DiskFacts = {
      hiddenMark: onDisk.hiddenMark && !this.showsMark,
      obstacle:
        onDisk.obstacle?.cause === 'utf-16' || onDisk.obstacle?.cause === 'not-utf8' ? onDisk.obstacle : undefined,
    };
    if (Boolean(now.hiddenMark) !== Boolean(disk.hiddenMark) || now.obstacle?.cause !== disk.obstacle?.cause) {
      this.source = this.source.next(text, { start: 0, oldEnd: 0, newEnd: 0 }, now);
    }
    return this.source;
  }
}

/** The files of one folder that no editor has open, each read when first needed and again only once it has changed. */
export class DiskFiles {
  private readonly cached = new Map<string, { stamp: string; source: SourceFile }>();

  read(directory: string, name: string): SourceFile {
    const file = path.join(directory, name);
    const stamp = stampOf(file);
    if (this.cached.get(file)?.stamp !== stamp) this.cached.set(file, { stamp, source: readSource(directory, name) });
    return this.cached.get(file)!.source;
  }

  forget(file: string): void {
    this.cached.delete(file);
  }
}

export function isSymbolicLink(file: string): boolean {
  return fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
}
