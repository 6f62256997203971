import type { Facts, TokenTable } from '../formats/facts';
import { FILE, kindOfName, TOKENIZER_KINDS, type FileKind } from '../formats/file-kinds';
import { SourceFile } from '../formats/source-file';
import { get, type JsonNode } from '../json/nodes';
import { groupBy, isDefined } from '../text/collections';
import type { Edit } from '../text/span';
import { TextBuffer } from '../text/text-buffer';
import type { Configuration } from './configuration';

export type Rendering = { text: string; error?: undefined } | { text?: undefined; error: string };
export type Renderer = (template: string, variables: Record<string, unknown>) => Rendering;

/** A snapshot of a model's tokenizer files. All that is derived from it is memoized by its identity. */
export class Folder {
  private readonly opened = new Map<string, SourceFile>();

  private byKind: Map<FileKind | undefined, string> | undefined;

  constructor(
    readonly names: readonly string[],
    /** Called at most once for a name, and only if something needs that file. */
    private readonly open: (name: string) => SourceFile,
    readonly configuration: Configuration,
    readonly render: Renderer,
    /** The files that edits have touched since the folder was read. */
    readonly editedNames: readonly string[] = [],
  ) {}

  file(name: string): SourceFile | undefined {
    if (!this.opened.has(name) && this.names.includes(name)) this.opened.set(name, this.open(name));
    return this.opened.get(name);
  }

  /** The name under which the folder has this kind of file. A lone file may have any name. */
  nameOf(kind: FileKind): string | undefined {
    this.byKind ??= new Map(this.names.toReversed().map((name) => [kindOfName(name) ?? this.file(name)?.kind, name]));
    return this.byKind.get(kind);
  }

  ofKind(kind: FileKind): SourceFile | undefined {
    return this.file(this.nameOf(kind) ?? '');
  }

  facts(kind: FileKind): Facts | undefined {
    return this.ofKind(kind)?.facts;
  }

  setting(kind: FileKind, key: string): JsonNode | undefined {
    return get(this.facts(kind)?.root, key);
  }

  /** The merges that go with the vocabulary in this file. */
  mergesFor(name: string): Facts['merges'] {
    return this.file(name)?.facts.merges ?? this.facts('merges')?.merges;
  }

  textOf(name: string): TextBuffer {
    return this.file(name)?.text ?? TextBuffer.from('');
  }

  /** Every file but the separate vocabulary files, which are large and often unread. */
  get documents(): SourceFile[] {
    const bulk: (FileKind | undefined)[] = ['vocabJson', 'vocabText', 'merges', 'sentencePiece'];
    return this.names.filter((name) => !bulk.includes(kindOfName(name))).map((name) => this.file(name)!);
  }

  /** The tables of added tokens, in the order of their authority. */
  get tables(): TokenTable[] {
    return TOKENIZER_KINDS.map((kind) => this.facts(kind)?.table).filter(isDefined);
  }

  /** The file that has the roles, or would have them. */
  get configName(): string {
    return this.nameOf('tokenizerConfig') ?? FILE.tokenizerConfig;
  }

  withFiles(replace: (file: SourceFile) => SourceFile): Folder {
    return new Folder(
      this.names,
      (name) => replace(this.file(name)!),
      this.configuration,
      this.render,
      this.editedNames,
    );
  }

  /** The folder as it would be after these edits. An edit of a missing file creates it. */
  edited(edits: Edit[]): Folder {
    const byFile = groupBy(edits, (edit) => edit.file);
    const open = (name: string) => {
      const file = this.file(name) ?? new SourceFile(name, TextBuffer.from(''));
      return byFile.has(name) ? file.edited(byFile.get(name)!) : file;
    };
    const including = (names: readonly string[]) => [...new Set([...names, ...byFile.keys()])];
    return new Folder(including(this.names), open, this.configuration, this.render, including(this.editedNames));
  }
}
