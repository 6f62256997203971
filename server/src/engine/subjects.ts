// What differs between the kinds of thing that are checked.
import { Refusal } from '../edits/plan';
import type { Folder } from '../folder/folder';
import type { Subject } from '../folder/subject';
import { formatOf } from '../formats/file-kinds';
import {
  type Unchecked,
  uncheckedAdapter,
  uncheckedExport,
  uncheckedGguf,
  uncheckedIds,
  uncheckedRows,
  uncheckedSteps,
  uncheckedTemplate,
} from '../phrases/unchecked';
import { GGUF_RULES, TEMPLATE_RULES } from '../rules/index';
import type { Related, Rule } from '../rules/rule';
import { get } from '../syntax/json/nodes';
import { place } from '../text/span';

interface Kind {
  isJudgedBy: (rule: Rule) => boolean;
  /** Where a place is shown to the user, and what the message must then add. */
  shown: (folder: Folder, said: Related) => Related;
  /** Its texts lie on disk, so an editor can open them and a fix can change them. */
  hasTexts: boolean;
  /** Each tells of something that "No findings" does not cover. */
  unchecked: ((folder: Folder) => Unchecked | undefined)[];
}

const KINDS: Record<Subject['kind'], Kind> = {
  folder: {
    isJudgedBy: () => true,
    shown: shownInText,
    hasTexts: true,
    unchecked: [
      uncheckedIds,
      uncheckedSteps,
      uncheckedTemplate,
      uncheckedAdapter,
      uncheckedRows,
      uncheckedExport,
      uncheckedGguf,
    ],
  },
  gguf: {
    isJudgedBy: (rule) => GGUF_RULES.includes(rule),
    shown: shownOnGguf,
    hasTexts: false,
    unchecked: [uncheckedGguf, uncheckedTemplate],
  },
  template: {
    isJudgedBy: (rule) => TEMPLATE_RULES.includes(rule),
    shown: shownInText,
    hasTexts: true,
    unchecked: [uncheckedTemplate, () => ({ what: "the template's markers", why: 'no tokenizer lies beside it' })],
  },
};

export const kindOf = ({ subject }: Folder): Kind => KINDS[subject.kind];

/** Ask it after the rules have run: they may find that the library does not answer. */
export const uncheckedIn = (folder: Folder): Unchecked[] =>
  kindOf(folder).unchecked.flatMap((find) => find(folder) ?? []);

export function requireEditable(folder: Folder): void {
  if (!kindOf(folder).hasTexts)
    throw new Refusal(
      `Refused: ${folder.firstName} is a GGUF file, and those are never written. Mend the model's folder, and export again.`,
    );
}

function shownOnGguf(folder: Folder, { at, message }: Related): Related {
  const isInTemplate = folder.textFile(at.file)?.facts.templates.length;
  const line = isInTemplate
    ? `In line ${folder.textOf(at.file).positionAt(at.start).line + 1} of its chat template: `
    : '';
  return { at: { file: folder.firstName, start: 0, end: 0 }, message: line + message };
}

/** A field of a binary file cannot be underlined, so it is named at the setting that leads to the file. */
function shownInText(folder: Folder, { at, message }: Related): Related {
  const { kind, facts } = folder.file(at.file) ?? {};
  const format = formatOf(kind);
  if (format?.content !== 'binary' || facts?.fileProblem) return { at: place(at.file, at), message };
  const file = folder.textFile(format.shownOn.file) ?? folder.documents[0];
  const setting = get(file?.facts.root, format.shownOn.key) ?? { start: 0, end: 0 };
  const field = facts?.fieldAt?.(at.start);
  return { at: place(file?.name ?? at.file, setting), message: field ? `${at.file}, ${field}: ${message}` : message };
}
