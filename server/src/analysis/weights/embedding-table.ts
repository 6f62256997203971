import type { BinaryFile } from '../../formats/binary-file';
import { ReadFailure } from '../../formats/problems';
import type { Tensor } from '../../syntax/safetensors/header';
import { readRow } from '../../syntax/safetensors/values';
import { once } from '../../text/keeping';

/** A row's first values tell as much of its training as all of them, at a fraction of the reading. */
const JUDGED_VALUES = 256;
const SAMPLED_ROWS = 64;
/** Reserved rows come last. */
const ORDINARY_SHARE = 0.9;
/** Of the usual length. Weight decay leaves far less, and the margin keeps a rare token from being taken for untrained. */
const NO_LENGTH = 1e-3;
/** A cosine distance. Untrained rows of a tied embedding stay within about 1e-4 of each other. */
const TWIN_DISTANCE = 1e-3;

interface Sketch {
  length: number;
  direction: Float64Array;
}

const lengthOf = (values: Float64Array): number => Math.sqrt(values.reduce((sum, value) => sum + value * value, 0));

/** The embedding or the output layer of one version of one file. It reads each row once, so a keystroke reads none. */
export class EmbeddingTable {
  private readonly sketches = new Map<number, Sketch | undefined>();
  private readonly broken = new Set<number>();
  private readonly norms = new Map<number, number | undefined>();

  /** Nothing where the rows cannot be read, or ordinary ones look untrained too. */
  private readonly usualLength = once((): number | undefined => {
    const { sample } = this;
    const distinct = sample.filter((id) => !sample.some((other) => this.areTwins(id, other)));
    const lengths = distinct.flatMap((id) => this.sketch(id)?.length ?? []).sort((a, b) => b - a);
    const usual = lengths[sample.length >> 2];
    return usual !== undefined && usual > 1e-6 ? usual : undefined;
  });

  constructor(
    readonly file: BinaryFile,
    readonly tensor: Tensor,
    readonly rows: number,
    /** Such as `embed_tokens`. */
    readonly module: string,
  ) {}

  /** Ordinary rows from all over the table. */
  get sample(): number[] {
    const step = (this.rows * ORDINARY_SHARE) / SAMPLED_ROWS;
    return [...new Set(Array.from({ length: SAMPLED_ROWS }, (_, index) => Math.floor(index * step)))];
  }

  /** It holds NaN or an infinity. */
  isBroken(id: number): boolean {
    this.sketch(id);
    return this.broken.has(id);
  }

  differsFrom(other: EmbeddingTable, id: number): boolean {
    const own = this.sketch(id);
    const theirs = other.sketch(id);
    if (!own || !theirs) return false;
    return (
      own.length !== theirs.length ||
      (own.length > 0 && own.direction.some((value, at) => value !== theirs.direction[at]))
    );
  }

  get canJudge(): boolean {
    return this.usualLength() !== undefined;
  }

  normOf(id: number): number | undefined {
    if (!this.norms.has(id)) {
      const values = this.read(id, Infinity);
      this.norms.set(id, values && lengthOf(values));
    }
    return this.norms.get(id);
  }

  hasNoLength(id: number): boolean {
    return (this.sketch(id)?.length ?? Infinity) < NO_LENGTH * (this.usualLength() ?? 0);
  }

  areTwins(id: number, other: number): boolean {
    const a = this.sketch(id);
    const b = this.sketch(other);
    if (id === other || !a?.length || !b?.length) return false;

    // Between directions, the squared distance is twice the cosine distance. Most pairs pass it within a few values.
    let distance = 0;
    return a.direction.every(
      (value, index) => (distance += (value - (b.direction[index] ?? 0)) ** 2) <= 2 * TWIN_DISTANCE,
    );
  }

  private sketch(id: number): Sketch | undefined {
    if (!this.sketches.has(id)) {
      const values = this.read(id, JUDGED_VALUES);
      const length = values ? lengthOf(values) : 0;
      this.sketches.set(id, values && { length, direction: values.map((value) => value / length) });
    }
    return this.sketches.get(id);
  }

  private read(id: number, most: number): Float64Array | undefined {
    try {
      const values = id < this.rows ? readRow(this.tensor, id, most, (span) => this.file.read(span)) : undefined;
      if (values?.every(Number.isFinite) === false) this.broken.add(id);
      return this.broken.has(id) ? undefined : values;
    } catch (error) {
      // The file keeps the reason, and the rows count as not checked.
      if (error instanceof ReadFailure) return undefined;
      throw error;
    }
  }
}

/** The module whose weight a tensor is. PEFT puts a wrapper's name between the two. */
export const moduleOf = (tensor: string): string | undefined =>
  /([^.]+?)(\.(base_layer|modules_to_save|token_adapter\.base_layer))?\.weight$/.exec(tensor)?.[1];
