import { type JsonDocument, parseJson, type ParseOptions } from '../syntax/json/parser';
import { isFatal } from '../syntax/json/problems';
import { type Change, type Edit, joinChanges, type Span } from '../text/span';
import type { TextBuffer } from '../text/text-buffer';
import { bomLength } from '../text/utf8';
import { type Facts, guarded, LARGEST_FILE, noFacts } from './facts';
import { type FileKind, formatOf, isJinja, kindOfName, kindOfShape } from './file-kinds';
import { impostor, mergeConflictIn, pastedJson } from './impostors';
import { type FileProblem, PYTHON } from './problems';
import { noteHalfCharacters, noteRepeatedKeys, wrongType } from './reading';

/** What only the disk can tell about a file. */
export interface DiskFacts {
  fileProblem?: FileProblem;
  /** A byte-order mark stands on disk before the text; editors hide it. */
  hiddenBom?: boolean;
}

/** One version of one file. It is read when first asked for, and only once. */
export class TextFile {
  private readonly namedKind: FileKind | undefined;
  private parsed: JsonDocument | undefined;
  private read: Facts | undefined;

  constructor(
    readonly name: string,
    readonly text: TextBuffer,
    readonly disk: DiskFacts = {},
    private earlier?: ParseOptions['earlier'],
  ) {
    this.namedKind = kindOfName(name) ?? (isJinja(name) ? 'template' : undefined);
  }

  get kind(): FileKind | undefined {
    return this.namedKind ?? kindOfShape(this.json.root);
  }

  get isJson(): boolean {
    return formatOf(this.namedKind)?.content !== 'text';
  }

  /** Why the disk did not give it. */
  get failure(): string | undefined {
    return this.disk.fileProblem?.cause === 'unopened' ? this.disk.fileProblem.reason : undefined;
  }

  get hasBom(): boolean {
    return Boolean(this.disk.hiddenBom) || bomLength(this.text.bytes) > 0;
  }

  get facts(): Facts {
    return (this.read ??= guarded(() => this.readFacts()));
  }

  /** The version that follows `change` to this one's text. */
  next(text: TextBuffer, change: Change, disk = this.disk): TextFile {
    const document = this.parsed ?? this.earlier?.document;
    return new TextFile(
      this.name,
      text,
      disk,
      document && { document, change: joinChanges(this.earlier?.change, change) },
    );
  }

  edited(edits: Edit[]): TextFile {
    const { text, change } = this.text.spliced(edits);
    return this.next(text, change, edits.some((edit) => edit.dropsBom) ? {} : this.disk);
  }

  /** The same text, taken to say something else. */
  withFacts(facts: Facts): TextFile {
    const file = new TextFile(this.name, this.text, this.disk);
    file.parsed = this.parsed;
    file.read = facts;
    return file;
  }

  private get json(): JsonDocument {
    this.parsed ??= parseJson(this.text.bytes, {
      rootIsTable: formatOf(this.namedKind)?.content === 'table',
      earlier: this.earlier,
    });
    this.earlier = undefined;
    return this.parsed;
  }

  private readFacts(): Facts {
    const facts = noFacts();
    const reading = { file: this.name, text: this.text, facts };
    const fileProblem = this.fileProblem();
    if (fileProblem) return { ...facts, fileProblem, whole: false };
    const format = formatOf(this.kind);
    if (format?.content === 'text') {
      format.read(reading);
      return facts;
    }
    const { root, syntaxProblems } = this.json;
    const json = format?.content === 'json' ? format : undefined;
    Object.assign(facts, { root, syntaxProblems, whole: !syntaxProblems.some(isFatal) });
    if (root?.type === 'table' && format?.content === 'table') format.read(reading, root);
    else if (root?.type === 'object') {
      if (!json?.keysAreTokens) noteRepeatedKeys(reading, root);
      json?.read(reading, root);
      if (!json?.parsedBy && syntaxProblems.length > 0) noteHalfCharacters(reading);
    } else if (root && facts.whole) {
      const raisesIn = json?.parsedBy ?? PYTHON;
      facts.valueProblems.push(...wrongType(reading, root, { name: 'The whole file', wanted: 'an object', raisesIn }));
    }
    return withoutGuesses(facts);
  }

  private fileProblem(): FileProblem | undefined {
    const size = this.text.bytes.length;
    if (size > LARGEST_FILE) return { cause: 'too-large', at: { start: 0, end: 0 }, size };
    const fileProblem = this.disk.fileProblem ?? impostor(this.text, this.isJson);
    if (fileProblem) return fileProblem;
    if (!this.isJson) return mergeConflictIn(this.text, formatOf(this.namedKind)?.isBulk ? 'whole' : 'labelled');
    const { syntaxProblems } = this.json;
    const tooDeep = syntaxProblems.find((problem) => problem.kind === 'too-deep');
    if (tooDeep) return { cause: 'too-deep', at: tooDeep };
    if (!syntaxProblems.some(isFatal)) return undefined;
    const hasMark = syntaxProblems.some(({ start }) =>
      /^([<=>])\1{6}/.test(this.text.slice({ start, end: start + 7 })),
    );
    return (hasMark ? mergeConflictIn(this.text, 'any') : undefined) ?? pastedJson(this.text);
  }
}

/** Past the first fatal problem the parser guesses at the structure, so what seems wrong there may be sound. */
function withoutGuesses(facts: Facts): Facts {
  const fatal = facts.syntaxProblems.find(isFatal);
  if (!fatal) return facts;
  const isCertain = ({ end }: Span) => end < fatal.start;
  for (const setting of facts.specials.values()) setting.valueProblems = setting.valueProblems.filter(isCertain);
  return {
    ...facts,
    valueProblems: facts.valueProblems.filter(isCertain),
    keyProblems: facts.keyProblems.filter(({ member }) => isCertain(member)),
  };
}
