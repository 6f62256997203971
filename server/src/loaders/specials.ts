import type { SpecialSetting } from '../formats/facts';
import type { NameMention } from '../formats/mention';

/** A role's token. A class's default has no mention. */
export interface RoleToken {
  content: string;
  mention?: NameMention;
}

export interface Specials {
  /** By role, such as `eos`, in the order in which the loader adds them. */
  roles: Map<string, RoleToken>;
  /** The roles beyond the usual seven, such as `image`. */
  named: Map<string, RoleToken>;
  listed: NameMention[];
  /** The settings that the loader takes, of all that the files hold. */
  used: SpecialSetting[];
}

export const allRoles = ({ specials }: { specials: Specials }): [string, RoleToken][] => [
  ...specials.roles,
  ...specials.named,
];
