import { type Habits } from './habits';
import { Signs } from './signs';

/** What the examples of one file have in common. */
export interface TrainingRun {
  signs: Signs;
  /** The length at which they are yet to be cut, and how a message names that. */
  cut: { at: number; name: string };
  /** Of those that a script made. */
  habits?: Habits;
}
