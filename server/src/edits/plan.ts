import type { Folder } from '../folder/folder';
import type { Recovery } from '../folder/interruption';
import type { Edit } from '../text/span';

/** A way round a refusal. The command line names its flag, and the editor has a button for it. */
export type NextStep = 'append' | 'force';

/** Why an edit is not made. Its message is for the user. */
export class Refusal extends Error {
  readonly next: NextStep | undefined;
  /** The stack of a crash of ours that is the reason. */
  readonly crash: string | undefined;

  constructor(message: string, { next, crash }: { next?: NextStep; crash?: string } = {}) {
    super(message);
    this.next = next;
    this.crash = crash;
  }
}

/** What an edit means to change. The gate refuses whatever else would change. */
export interface Intent {
  /** Old name to new name; each keeps its ID. */
  renames?: ReadonlyMap<string, string>;
  /** Tokens that may appear, vanish or take another ID. */
  frees?: readonly string[];
  /** Any token that does not yet load at its written ID may move. */
  realigns?: boolean;
  /** The tokens that are put around a text may change. */
  rewraps?: boolean;
  /** It mends the form of one file, and so may uncover other findings and needs no sibling. */
  mendsForm?: boolean;
}

export interface Plan {
  edits: Edit[];
  intent?: Intent;
  /** In place of edits: how the host is to deal with what an interrupted edit left. */
  recovery?: Recovery;
  /** Why it is rarely meant. A request is then refused, unless the user insists. */
  objection?: string;
  /** What the user should know before it is done. They lead the notes. */
  cautions?: string[];
  /** What the user should know once it is done. */
  notes?: string[];
  /** More notes, from the folder as it will be. */
  review?: (after: Folder) => string[];
}

/** An edit on offer. Its plan is made only when it is wanted, and may throw a `Refusal`. */
export interface Action {
  title: string;
  plan: () => Plan;
}

export const formMended = (edits: Edit[]): Plan => ({ edits, intent: { mendsForm: true } });

/** One plan of several whose edits do not touch. */
export function joinPlans(plans: Plan[]): Plan {
  const intents = plans.map(({ intent = {} }) => intent);
  return {
    edits: plans.flatMap(({ edits }) => edits),
    intent: {
      renames: new Map(intents.flatMap(({ renames = [] }) => [...renames])),
      frees: intents.flatMap(({ frees = [] }) => frees),
      realigns: intents.some(({ realigns }) => realigns),
      rewraps: intents.some(({ rewraps }) => rewraps),
      mendsForm: intents.every(({ mendsForm }) => mendsForm),
    },
    notes: plans.flatMap(({ notes = [] }) => notes),
    review: (after) => plans.flatMap(({ review }) => review?.(after) ?? []),
  };
}
