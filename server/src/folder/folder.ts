import { BinaryFile, type FolderFile } from '../formats/binary-file';
import type { Facts } from '../formats/facts';
import { noFacts } from '../formats/facts';
import { FILE, type FileKind, formatOf, kindOfName, type TextKind } from '../formats/file-kinds';
import type { TokenTable } from '../formats/mention';
import type { Template } from '../formats/template';
import { TextFile } from '../formats/text-file';
import { get, type JsonNode, stringOf } from '../syntax/json/nodes';
import { groupBy, isDefined } from '../text/collections';
import type { Edit } from '../text/span';
import { type Place, place } from '../text/span';
import { TextBuffer } from '../text/text-buffer';
import { type Audience, type CommandNames, COMMANDS } from './audience';
import type { Configuration } from './configuration';
import type { TokenHistory } from './history';
import type { Interruption } from './interruption';
import type { ProbeKinds, Probes } from './probes';
import { type HostFacts, type SlowProbes } from './probes';
import { A_FOLDER, type Subject } from './subject';

/** What a folder and those that are derived from it have in common. */
export interface Surroundings {
  configuration: Configuration;
  probes: Probes;
  /** The model that the folder's adapter was trained on, if that is on this disk. */
  base?: Folder;
  interruption?: Interruption;
  history?: TokenHistory;
  /** A model's folder, unless it says otherwise. */
  subject?: Subject;
  /** The terminal, unless it says otherwise. */
  audience?: Audience;
}

/** The tables of added tokens, in the order of their authority. */
const TABLE_KINDS = ['tokenizer', 'tokenizerConfig', 'addedTokens'] as const;

/** A snapshot of a model's tokenizer files. All that is derived from it is memoized by its identity. */
export class Folder {
  readonly configuration: Configuration;
  private readonly opened = new Map<string, FolderFile | undefined>();
  private byKind: Map<FileKind | undefined, string> | undefined;
  private textFiles: TextFile[] | undefined;

  constructor(
    readonly names: readonly string[],
    /** Called at most once for a name, and only if something needs that file. */
    private readonly open: (name: string) => FolderFile | undefined,
    private readonly surroundings: Surroundings,
    /** The files that edits have touched since the folder was read. */
    readonly editedNames: readonly string[] = [],
    /** The answers that were asked for and not at hand. Whoever waits for them takes them out. */
    readonly awaited: Promise<unknown>[] = [],
  ) {
    this.configuration = surroundings.configuration;
  }

  get base(): Folder | undefined {
    return this.surroundings.base;
  }

  get interruption(): Interruption | undefined {
    return this.surroundings.interruption;
  }

  get history(): TokenHistory | undefined {
    return this.surroundings.history;
  }

  get commands(): CommandNames {
    return COMMANDS[this.surroundings.audience ?? 'terminal'];
  }

  get subject(): Subject {
    return this.surroundings.subject ?? A_FOLDER;
  }

  /** Where to show what belongs to no one place. */
  get firstName(): string {
    return 'file' in this.subject ? this.subject.file : (this.documents[0]?.name ?? this.configName);
  }

  file(name: string): FolderFile | undefined {
    if (!this.opened.has(name) && this.names.includes(name)) this.opened.set(name, this.open(name));
    return this.opened.get(name);
  }

  filesNamed(names: readonly string[]): FolderFile[] {
    return names.flatMap((name) => this.file(name) ?? []);
  }

  /** A file that is not there says nothing. */
  factsOf(name: string): Facts {
    return this.file(name)?.facts ?? noFacts();
  }

  textFile(name: string): TextFile | undefined {
    const file = this.file(name);
    return file instanceof TextFile ? file : undefined;
  }

  /** The name under which the folder has this kind of file. A lone file may have any name. */
  nameOf(kind: FileKind): string | undefined {
    this.byKind ??= new Map(this.names.toReversed().map((name) => [kindOfName(name) ?? this.file(name)?.kind, name]));
    return this.byKind.get(kind);
  }

  ofKind(kind: TextKind): TextFile | undefined {
    return this.textFile(this.nameOf(kind) ?? '');
  }

  facts(kind: FileKind): Facts | undefined {
    return this.file(this.nameOf(kind) ?? '')?.facts;
  }

  setting(kind: FileKind, key: string): JsonNode | undefined {
    return get(this.facts(kind)?.root, key);
  }

  placeOfSetting(kind: FileKind, key: string): Place | undefined {
    const file = this.nameOf(kind);
    const node = this.setting(kind, key);
    return file !== undefined && node ? place(file, node) : undefined;
  }

  /** Empty where config.json names none. */
  get modelType(): string {
    return stringOf(this.setting('modelConfig', 'model_type')) ?? '';
  }

  /** The merges that go with the vocabulary in this file. */
  mergesFor(name: string): Facts['merges'] {
    return this.file(name)?.facts.merges ?? this.facts('merges')?.merges;
  }

  textOf(name: string): TextBuffer {
    const file = this.file(name);
    return file instanceof BinaryFile ? file.head : (file?.text ?? TextBuffer.from(''));
  }

  /** Every text file but the separate vocabulary files, which are large and often unread. */
  get documents(): TextFile[] {
    const isBulk = (name: string) => formatOf(kindOfName(name))?.isBulk;
    return (this.textFiles ??= this.names.filter((name) => !isBulk(name)).flatMap((name) => this.textFile(name) ?? []));
  }

  get tables(): TokenTable[] {
    return TABLE_KINDS.map((kind) => this.facts(kind)?.table).filter(isDefined);
  }

  /** Every copy of every chat template. */
  get templates(): Template[] {
    return this.documents.flatMap(({ facts }) => facts.templates);
  }

  /** The file that has the roles, or would have them. */
  get configName(): string {
    return this.nameOf('tokenizerConfig') ?? FILE.tokenizerConfig;
  }

  /** What the host tells at once. */
  get host(): HostFacts {
    return this.surroundings.probes;
  }

  /** Asks the host. There is no answer yet if it is slow: the caller is run again, and so must not memoize. */
  probe<Kind extends keyof ProbeKinds>(
    kind: Kind,
    question: ProbeKinds[Kind]['question'],
  ): ProbeKinds[Kind]['answer'] | undefined {
    const probes: SlowProbes = this.surroundings.probes;
    const answer = probes[kind](question);
    if (!(answer instanceof Promise)) return answer;
    this.awaited.push(answer);
    return undefined;
  }

  withFiles(replace: (file: FolderFile) => FolderFile): Folder {
    return new Folder(
      this.names,
      (name) => this.filesNamed([name]).map(replace)[0],
      this.surroundings,
      this.editedNames,
      this.awaited,
    );
  }

  /** The folder as it would be after these edits. An edit of a missing file creates it. */
  edited(edits: Edit[]): Folder {
    const changed = new Map(this.opened);
    const byFile = groupBy(edits, (edit) => edit.file);
    for (const [name, inFile] of byFile) {
      changed.set(name, (this.file(name) ?? new TextFile(name, TextBuffer.from(''))).edited(inFile));
    }
    const including = (names: readonly string[]) => [...new Set([...names, ...byFile.keys()])];
    // It must not hold on to this folder, or a run of fixes would keep every step.
    const next = new Folder(
      including(this.names),
      this.open,
      this.surroundings,
      including(this.editedNames),
      this.awaited,
    );
    for (const [name, file] of changed) next.opened.set(name, file);
    return next;
  }
}
