import fs from 'node:fs';
import path from 'node:path';
import { soundTokensOf } from '../analysis/slips/sound-tokens';
import { earlierOf } from '../analysis/tokens/earlier';
import { Refusal } from '../edits/plan';
import { type Finding, isSerious } from '../engine/check';
import { DEFAULT_CONFIGURATION } from '../folder/configuration';
import { Folder, type Surroundings } from '../folder/folder';
import type { Earlier, TokenHistory } from '../folder/history';
import type { Interruption } from '../folder/interruption';
import type { FolderFile } from '../formats/binary-file';
import {
  CONFIGURATION_FILE,
  FILE,
  isDataFile,
  isGguf,
  isJinja,
  isModelFolder,
  partsNamedLike,
} from '../formats/file-kinds';
import { TextFile } from '../formats/text-file';
import { findBase } from '../host/base-model';
import { codeOf, listFolder, readText, reasonOf, sizeOf, stampOf } from '../host/disk';
import { findCutOffSave, findJournaledEdit } from '../host/editor-storage';
import { findKilledEdit } from '../host/interrupted';
import { unpacked } from '../loaders/llama-cpp/unpacked';
import { withTrainer } from '../loaders/targets';
import { missingStopToken } from '../rules/chats/missing-stop-token';
import { configIdMismatch } from '../rules/config-id-mismatch';
import { roleConflict } from '../rules/role-conflict';
import { undefinedToken } from '../rules/undefined-token';
import { get, stringOf } from '../syntax/json/nodes';
import { once } from '../text/keeping';
import { TextBuffer } from '../text/text-buffer';
import { type ConfigurationFile, configurationFor, nearestConfiguration, requireSound } from './configuration';
import { tokensAtHead } from './revisions';
import { type FolderSite, keyOfSite, TOKENIZER_FILES } from './sites';
import { type EditorBuffer, Workspace } from './workspace';

/** A watcher may miss a change, so the disk is looked at again after this long in any case. */
const LONGEST_TRUST_MS = 2000;

const ON_SETTINGS = [undefinedToken, roleConflict, configIdMismatch, missingStopToken].map(({ name }) => name);

export interface Snapshot {
  /** Absent while no tokenizer file is here: a config.json alone is not ours. */
  folder: Folder | undefined;
  configurationFile: ConfigurationFile | undefined;
  /** Why the folder cannot be listed. */
  trouble: string | undefined;
}

interface DiskView {
  takenAt: number;
  /** By name, for every file that counts. */
  stamps: Map<string, string>;
  configuration: { path: string; stamp: string } | undefined;
  base?: ModelFolder;
  interruption?: Interruption;
  trouble: string | undefined;
}

/** A model's folder over time: the files on disk, the buffers that beat them, and the newest snapshot of both. */
export class ModelFolder {
  readonly buffers = new Map<string, EditorBuffer>();
  private readonly cached = new Map<string, { stamp: string; file: FolderFile }>();
  private view: DiskView | undefined;
  private base: ModelFolder | undefined;
  /** The state of the disk whose tokens were last looked at for keeping. */
  private remembered: string | undefined;
  private fromHistory: { diskState: string; earlier: Earlier | undefined } | undefined;
  private last: { state: unknown[]; snapshot: Snapshot } | undefined;

  constructor(
    private readonly workspace: Workspace,
    readonly site: Partial<FolderSite>,
    /** It is only an adapter's base, so it needs no tokenizer, and has no base itself. */
    private readonly isBase = false,
  ) {}

  pathOf(name: string): string | undefined {
    return this.site.directory === undefined ? undefined : path.join(this.site.directory, name);
  }

  /** Where the adapter's base was last found. */
  get baseDirectory(): string | undefined {
    return this.base?.site.directory;
  }

  /** The next snapshot looks at the disk again. */
  invalidate(): void {
    this.view = undefined;
  }

  /** Changes whenever a file that counts does, on disk. */
  stamp(): string {
    const { stamps, configuration, base, interruption } = this.lookAtDisk();
    return JSON.stringify([...stamps, configuration, base?.stamp(), interruption]);
  }

  /** The same object for as long as nothing has changed, so all that is derived from it is kept. */
  snapshot(): Snapshot {
    if (!this.view || performance.now() - this.view.takenAt > LONGEST_TRUST_MS) this.view = this.lookAtDisk();
    const { stamps, configuration, trouble, interruption } = this.view;
    const names = [...new Set([...stamps.keys(), ...this.buffers.keys()])].sort();
    const buffers = new Map<string, FolderFile | undefined>(names.map((name) => [name, this.unsaved(name, stamps)]));
    const base = this.view.base?.snapshot().folder;
    const source = configuration && this.configurationSource(configuration);
    const state = [
      trouble,
      JSON.stringify(interruption),
      base,
      configuration?.path,
      source,
      ...names.map((name) => buffers.get(name) ?? `${name} ${stamps.get(name)}`),
      ...[...this.buffers.values()].map(({ version }) => version),
    ];
    const { last } = this;
    if (last?.state.length === state.length && state.every((part, index) => part === last.state[index]))
      return last.snapshot;

    for (const name of this.cached.keys()) if (buffers.get(name)) this.cached.delete(name);
    const { directory } = this.site;
    const read =
      source && directory !== undefined ? configurationFor(directory, configuration.path, source) : undefined;
    const configured = read?.configuration ?? DEFAULT_CONFIGURATION;
    const { targets = configured.targets } = this.workspace;
    const probes = this.workspace.probes.forSnapshot();
    const open = (name: string) => {
      const stamp = stamps.get(name);
      const isOnDisk = directory !== undefined && stamp !== undefined;
      return (
        buffers.get(name) ??
        (isOnDisk ? this.cachedFile(name, stamp, () => this.workspace.read(directory, name)) : undefined)
      );
    };
    const surroundings = {
      configuration: { ...configured, targets: withTrainer(targets) },
      probes,
      base,
      interruption,
      audience: this.workspace.audience,
      history: this.history({ configuration: configured, probes }),
    };
    const snapshot = {
      folder: this.subjectOf(names, open, surroundings),
      configurationFile: source &&
        read && {
          path: configuration.path,
          buffer: this.workspace.configurationBuffers.get(configuration.path),
          source,
          problems: read.problems,
        },
      trouble,
    };
    this.last = { state, snapshot };
    return snapshot;
  }

  private subjectOf(
    names: string[],
    open: (name: string) => FolderFile | undefined,
    surroundings: Surroundings,
  ): Folder | undefined {
    const isModel = this.isBase ? names.length > 0 : this.site.loneName === undefined && isModelFolder(names);
    if (isModel) return new Folder(names, open, surroundings);
    const { loneName: file = FILE.template } = this.site;
    if (!names.includes(file)) return undefined;
    const gguf = isGguf(file) && open(file);
    if (gguf)
      return unpacked(
        gguf,
        names.flatMap((name) => (name === file ? [] : (open(name) ?? []))),
        surroundings,
      );
    return new Folder(
      [file],
      open,
      isJinja(file) ? { ...surroundings, subject: { kind: 'template', file } } : surroundings,
    );
  }

  /** Keeps the tokens as the earlier ones, if the disk holds them and they are sound. For an editor, after its check. */
  remember(folder: Folder, findings: Finding[]): void {
    const { directory, loneName } = this.site;
    if (directory === undefined || this.remembered === this.diskState || !this.isSaved) return;
    this.remembered = this.diskState;
    const key = keyOfSite({ directory, loneName });
    const now = soundTokensOf(folder);
    if (!now) return;
    // A setting that was saved with a typo must not become the earlier one.
    const isDoubtful = findings.some((finding) => isSerious(finding) && ON_SETTINGS.includes(finding.rule));
    const settings = isDoubtful ? (earlierOf(folder)?.settings ?? now.settings) : now.settings;
    this.workspace.earlier.set(key, { ...now, settings });
  }

  /** When a file changes on disk, an editor sends the new text as an edit, and no save follows. */
  private get isSaved(): boolean {
    return [...this.buffers].every(
      ([name, { isEdited, text }]) => !isEdited || sizeOf(this.pathOf(name) ?? '') === text.bytes.length,
    );
  }

  private get diskState(): string {
    return JSON.stringify([...(this.view?.stamps ?? [])]);
  }

  /** What was seen sound; else the files on disk, under unsaved texts; else git's HEAD. */
  private history(surroundings: Pick<Surroundings, 'configuration' | 'probes'>): TokenHistory | undefined {
    const { directory, loneName } = this.site;
    if (directory === undefined || this.isBase) return undefined;
    const site = { directory, loneName };
    const { diskState } = this;
    const isEdited = [...this.buffers.values()].some((buffer) => buffer.isEdited);
    const onDisk = () => {
      const { folder } = new ModelFolder(new Workspace(), site).snapshot();
      return folder && (soundTokensOf(folder) ?? earlierOf(folder));
    };
    const read = () => {
      if (this.fromHistory?.diskState !== diskState)
        this.fromHistory = { diskState, earlier: isEdited ? onDisk() : tokensAtHead(site, surroundings) };
      return this.fromHistory.earlier;
    };
    return { atHand: this.workspace.earlier.get(keyOfSite(site)), read };
  }

  private unsaved(name: string, stamps: DiskView['stamps']): TextFile | undefined {
    return this.buffers.get(name)?.current(stamps.get(name) ?? '');
  }

  /** The same object for as long as the adapter names the same folder, so the rows that were read are kept. */
  private findBase(directory: string, stamps: DiskView['stamps']): ModelFolder | undefined {
    const name = FILE.adapterConfig;
    const stamp = stamps.get(name);
    if (this.isBase || stamp === undefined) return undefined;

    const { root } = (this.unsaved(name, stamps) ?? this.cachedFile(name, stamp, () => readText(directory, name)))
      .facts;
    const found = findBase(
      directory,
      stringOf(get(root, 'base_model_name_or_path')) ?? '',
      stringOf(get(root, 'revision')),
    );
    if (found === undefined) return undefined;

    if (!this.base || found !== this.baseDirectory)
      this.base = new ModelFolder(this.workspace, { directory: found }, true);
    this.base.invalidate();
    return this.base;
  }

  private configurationSource({ path: file, stamp }: { path: string; stamp: string }): TextFile {
    const read = () => readText(path.dirname(file), CONFIGURATION_FILE);
    return (
      this.workspace.configurationBuffers.get(file)?.current(stamp) ?? (this.cachedFile(file, stamp, read) as TextFile)
    );
  }

  private cachedFile(key: string, stamp: string, read: () => FolderFile): FolderFile {
    const cached = this.cached.get(key);
    // What the disk did not give may be there at the next try.
    if (cached?.stamp === stamp && !cached.file.failure) return cached.file;
    const file = read();
    this.cached.set(key, { stamp, file });
    return file;
  }

  private findInterruption(directory: string, names: string[]): Interruption | undefined {
    const { storage } = this.workspace;
    const killed = findKilledEdit(directory);
    if (killed || storage === undefined) return killed;
    // While the editor has the whole text, a short file is only being written.
    const isHeld = (name: string) =>
      (this.buffers.get(name)?.text.bytes.length ?? 0) > (sizeOf(path.join(directory, name)) ?? 0);
    const lost = names.filter((name) => !isHeld(name));
    return findCutOffSave(storage, directory, lost) ?? findJournaledEdit(storage, directory);
  }

  private lookAtDisk(): DiskView {
    const { directory, loneName } = this.site;
    const view: DiskView = {
      takenAt: performance.now(),
      stamps: new Map(),
      configuration: undefined,
      trouble: undefined,
    };
    if (directory === undefined) return view;
    try {
      const isThere = (name: string) => fs.existsSync(path.join(directory, name));
      const names =
        loneName === undefined ? listFolder(directory) : [loneName, ...partsNamedLike(loneName).filter(isThere)];
      view.stamps = new Map(names.map((name) => [name, stampOf(path.join(directory, name))]));
      view.interruption = loneName === undefined ? this.findInterruption(directory, names) : undefined;
    } catch (error) {
      view.trouble = codeOf(error) === 'ENOENT' ? 'it no longer exists' : reasonOf(error);
    }
    const exists = (file: string) => this.workspace.configurationBuffers.has(file) || fs.existsSync(file);
    const file = nearestConfiguration(directory, exists);
    const configuration = file === undefined ? undefined : { path: file, stamp: stampOf(file) };
    return { ...view, configuration, base: this.findBase(directory, view.stamps) };
  }
}

/** A folder as it is on disk now, for a command. */
export const readFolderNow = (
  workspace: Workspace,
  site: Partial<FolderSite>,
  unsaved?: Map<string, Uint8Array>,
): Folder => folderNow(new ModelFolder(workspace, site), unsaved);

export function folderNow(model: ModelFolder, unsaved = new Map<string, Uint8Array>()): Folder {
  model.invalidate();
  model.buffers.clear();
  for (const [name, bytes] of unsaved) {
    const text = new TextBuffer(bytes);
    model.buffers.set(name, {
      uri: name,
      version: 0,
      text,
      isEdited: true,
      current: once(() => new TextFile(name, text)),
    });
  }

  const { folder, trouble } = requireUsable(model);
  if (!folder)
    throw new Refusal(`Cannot read ${model.site.directory}: ${trouble ?? 'it has no tokenizer files any more'}.`);
  return folder;
}

/** A command refuses what an editor would underline in the configuration, and a lone file that is none of ours. */
export function requireUsable(model: ModelFolder): Snapshot {
  const snapshot = model.snapshot();
  const { folder, configurationFile } = snapshot;
  if (configurationFile) requireSound(configurationFile);
  const { loneName = '' } = model.site;
  const pointer = `To check training rows, run "check-data MODEL ${model.pathOf(loneName)}".`;
  if (isDataFile(loneName) && !loneName.endsWith('.json'))
    throw new Refusal(`${loneName} is no tokenizer file. ${pointer}`);
  const lone = folder?.file(loneName);
  if (lone && !lone.kind && !lone.facts.fileProblem && (lone.facts.whole || lone.facts.root?.type !== 'object'))
    throw new Refusal(
      `${model.pathOf(lone.name) ?? lone.name} does not have the shape of ${TOKENIZER_FILES}.${lone.facts.root?.type === 'array' ? ` ${pointer}` : ''}`,
    );
  return snapshot;
}
