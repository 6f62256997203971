import type { TargetName } from '../folder/configuration';
import type { Folder } from '../folder/folder';
import { isDefined } from '../text/collections';
import { memoize } from '../text/keeping';
import type { LibraryLoad } from './library-load';
import { type Conversion, llamaCpp } from './llama-cpp/converter';
import type { Load, Target } from './load';
import type { Recipe } from './recipe';
import { LIBRARY_TARGETS, TARGET_NAMES, TARGETS } from './targets';
import { tokenizersLibrary } from './tokenizers/library';
import { transformers4, transformers5, type TransformersLoad } from './transformers/versions';

/** What the targets make of one folder. Each load is made when it is first needed. */
export class Loads {
  private readonly made = memoize((target: Target) => target.load(this.folder, this));

  constructor(private readonly folder: Folder) {}

  by<Made extends Load | undefined>(target: Target<Made>): Made {
    return this.made(target) as Made;
  }

  /** Those of all targets. Edits protect their IDs, whatever the configuration says. */
  get every(): Load[] {
    return TARGETS.map((target) => this.by(target)).filter(isDefined);
  }

  get v5(): TransformersLoad {
    return this.by(transformers5);
  }

  get v4(): TransformersLoad {
    return this.by(transformers4);
  }

  get library(): LibraryLoad | undefined {
    return this.by(tokenizersLibrary);
  }

  /** Only while llama.cpp is a target, or a GGUF file lies in the folder. */
  get conversion(): Conversion | undefined {
    return this.by(llamaCpp);
  }

  /** Those that read the files through the Rust library. The rules on tokens judge by these. */
  get all(): LibraryLoad[] {
    return this.among(TARGET_NAMES);
  }

  /** Of those, the ones that the folder must work in. */
  get targeted(): LibraryLoad[] {
    return this.among(this.folder.configuration.targets);
  }

  of(name: TargetName): LibraryLoad | undefined {
    return this.among([name])[0];
  }

  /** The one whose roles, flags and template we show: the first of transformers' that is a target, or else its newest. */
  get main(): TransformersLoad {
    const { targets } = this.folder.configuration;
    return targets.includes(transformers4.name) && !targets.includes(transformers5.name) ? this.v4 : this.v5;
  }

  /** The first target whose IDs we know. */
  get known(): LibraryLoad | undefined {
    return this.targeted.find(({ known }) => known);
  }

  /** The one whose tokens we list. */
  get shown(): LibraryLoad {
    return this.known ?? this.main;
  }

  /** How each one encodes, of those for which we know. */
  get recipes(): { target: TargetName; recipe: Recipe }[] {
    return this.all.flatMap((load) => {
      const recipe = load.recipe();
      return 'unknown' in recipe ? [] : [{ target: load.target, recipe }];
    });
  }

  private among(names: readonly TargetName[]): LibraryLoad[] {
    return LIBRARY_TARGETS.filter(({ name }) => names.includes(name)).flatMap(
      (target) => this.by<LibraryLoad | undefined>(target) ?? [],
    );
  }
}

export const loadsOf = memoize((folder: Folder) => new Loads(folder));
