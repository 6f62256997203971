import type { Folder } from '../folder/folder';
import { isDefined, memoize } from '../text/collections';
import type { Load, Target, TargetName } from './load';
import type { Recipe } from './recipe';
import { TARGET_NAMES, TARGETS } from './targets';
import { transformers4, transformers5 } from './transformers/versions';

/** What the targets make of one folder. Each load is made when it is first needed. */
export class Loads {
  private readonly load = memoize((target: Target) => target.load(this.folder));

  constructor(private readonly folder: Folder) {}

  of(name: TargetName): Load | undefined {
    return this.among([name])[0];
  }

  /** Edits protect the IDs of all, whatever the configuration says. */
  get all(): Load[] {
    return this.among(TARGET_NAMES);
  }

  /** Those that the folder must work in. */
  get targeted(): Load[] {
    return this.among(this.folder.configuration.targets);
  }

  /** The one whose roles, flags and template we show: the first of transformers' that is a target, or else its newest. */
  get main(): Load {
    const versions = [transformers5, transformers4];
    return this.load(versions.find(({ name }) => this.folder.configuration.targets.includes(name)) ?? transformers5)!;
  }

  /** The first target whose IDs we know. */
  get known(): Load | undefined {
    return this.targeted.find(({ known }) => known);
  }

  /** How each one encodes, of those for which we know. */
  get recipes(): { target: TargetName; recipe: Recipe }[] {
    return this.all.flatMap(({ target, pipeline }) => {
      const recipe = pipeline.recipe();
      return 'unknown' in recipe ? [] : [{ target, recipe }];
    });
  }

  /** The one whose tokens we list. */
  get shown(): Load {
    return this.known ?? this.main;
  }

  private among(names: readonly TargetName[]): Load[] {
    return TARGETS.filter(({ name }) => names.includes(name))
      .map(this.load)
      .filter(isDefined);
  }
}

export const loadsOf = memoize((folder: Folder) => new Loads(folder));
