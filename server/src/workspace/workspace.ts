import { type Audience } from '../folder/audience';
import type { TargetName } from '../folder/configuration';
import type { Earlier } from '../folder/history';
import type { FolderFile } from '../formats/binary-file';
import { TextFile } from '../formats/text-file';
import { readFile, sameContent } from '../host/disk';
import { HostProbes } from '../host/probes';
import type { TextBuffer } from '../text/text-buffer';

/** A text that an editor holds. It beats the file on disk. */
export interface EditorBuffer {
  uri: string;
  version: number;
  text: TextBuffer;
  /** It was changed since it was opened or saved. */
  isEdited: boolean;
  /** `stamp` tells whether the file on disk has changed since the last call. */
  current(stamp: string): TextFile;
}

/** What all folders of a run of the command, or of a server, share. */
export class Workspace {
  readonly probes = new HostProbes();
  /** The folder where our own extension keeps copies. */
  storage: string | undefined;
  audience: Audience;
  /** They overrule those of every configuration file. */
  readonly targets: readonly TargetName[] | undefined;
  /** The configuration files that an editor has open, by path. */
  readonly configurationBuffers: ReadonlyMap<string, EditorBuffer>;
  /** By `keyOfSite`: the tokens that an editor last saw sound on disk, or those of `--since`. */
  readonly earlier = new Map<string, Earlier>();
  private readonly latest = new Map<string, TextFile>();

  constructor({
    targets,
    configurationBuffers,
    audience,
  }: Partial<Pick<Workspace, 'targets' | 'configurationBuffers' | 'audience'>> = {}) {
    this.audience = audience ?? 'terminal';
    this.targets = targets;
    this.configurationBuffers = configurationBuffers ?? new Map();
  }

  /** A file that equals the last one of its name, as in a run of checkpoints, is parsed once. */
  read(directory: string, name: string): FolderFile {
    const file = readFile(directory, name);
    const previous = this.latest.get(name);
    if (!(file instanceof TextFile)) return file;
    if (previous && sameContent(previous, file)) return previous;
    this.latest.set(name, file);
    return file;
  }

  /** Lets go of all that no folder holds. */
  release(): void {
    this.latest.clear();
    this.probes.release();
  }
}
