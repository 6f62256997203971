import { isDamage } from '../json/faults';
import type { JsonObject } from '../json/nodes';
import { parseJson, type JsonDocument, type ParseOptions } from '../json/parser';
import { joinChanges, type Change, type Edit, type Span } from '../text/span';
import type { TextBuffer } from '../text/text-buffer';
import { readAddedTokens } from './added-tokens';
import { noFacts, PYTHON, type Facts, type Obstacle } from './facts';
import { kindOfName, kindOfShape, type FileKind } from './file-kinds';
import { readMergesText, readVocabText } from './line-files';
import { readModelConfig } from './model-config';
import { readVocabularyTable } from './model-section';
import { impostor, pastedJson } from './obstacles';
import { noteHalfCharacters, noteRepeatedKeys, wrongType, type Reading } from './reading';
import { readSentencePiece } from './sentencepiece';
import { readSpecialSettings } from './special-settings';
import { readTemplateFile, readTemplateSetting } from './template';
import { readTokenizerConfig } from './tokenizer-config';
import { readTokenizerJson } from './tokenizer-json';

export const LARGEST_FILE = 256 * 1024 * 1024;

const JSON_READERS: Partial<Record<FileKind, (reading: Reading, root: JsonObject) => void>> = {
  tokenizer: readTokenizerJson,
  tokenizerConfig: readTokenizerConfig,
  addedTokens: readAddedTokens,
  specialTokensMap: (reading, root) => readSpecialSettings(reading, root, true),
  modelConfig: readModelConfig,
  generationConfig: readModelConfig,
  processorTemplate: readTemplateSetting,
};

const OTHER_READERS: Partial<Record<FileKind, (reading: Reading) => void>> = {
  vocabText: readVocabText,
  merges: readMergesText,
  template: readTemplateFile,
  namedTemplate: readTemplateFile,
  sentencePiece: readSentencePiece,
};

/** What only the disk can tell about a file. */
export interface DiskFacts {
  obstacle?: Obstacle;
  /** A byte-order mark stands on disk before the text; editors hide it. */
  hiddenMark?: boolean;
}

/** One version of one file. It is read when first asked for, and only once. */
export class SourceFile {
  private readonly namedKind: FileKind | undefined;
  private parsed: JsonDocument | undefined;
  private read: Facts | undefined;

  constructor(
    readonly name: string,
    readonly text: TextBuffer,
    readonly disk: DiskFacts = {},
    private earlier?: ParseOptions['earlier'],
  ) {
    this.namedKind = kindOfName(name);
  }

  get kind(): FileKind | undefined {
    return this.namedKind ?? kindOfShape(this.json.root);
  }

  get isJson(): boolean {
    return !this.namedKind || !(this.namedKind in OTHER_READERS);
  }

  get facts(): Facts {
    try {
      return (this.read ??= this.readFacts());
    } catch (error) {
      // One finding, and not one for each rule that would ask again.
      const reason = `reading it failed with ${String(error)}. Please report this`;
      return (this.read = {
        ...noFacts(),
        whole: false,
        obstacle: { cause: 'unopened', at: { start: 0, end: 0 }, reason },
      });
    }
  }

  /** The version that follows `change` to this one's text. */
  next(text: TextBuffer, change: Change, disk = this.disk): SourceFile {
    const document = this.parsed ?? this.earlier?.document;
    return new SourceFile(
      this.name,
      text,
      disk,
      document && { document, change: joinChanges(this.earlier?.change, change) },
    );
  }

  edited(edits: Edit[]): SourceFile {
    const { text, change } = this.text.spliced(edits);
    return this.next(text, change, edits.some((edit) => edit.dropsMark) ? {} : this.disk);
  }

  /** The same text, taken to say something else. */
  withFacts(facts: Facts): SourceFile {
    const file = new SourceFile(this.name, this.text, this.disk);
    file.parsed = this.parsed;
    file.read = facts;
    return file;
  }

  private get json(): JsonDocument {
    this.parsed ??= parseJson(this.text.bytes, { rootIsTable: this.namedKind === 'vocabJson', earlier: this.earlier });
    this.earlier = undefined;
    return this.parsed;
  }

  private readFacts(): Facts {
    const facts = noFacts();
    const reading = { file: this.name, text: this.text, facts };
    const obstacle = this.obstacle();
    if (obstacle) return { ...facts, obstacle, whole: false };
    if (!this.isJson) {
      OTHER_READERS[this.kind!]!(reading);
      return facts;
    }
    const { root, faults } = this.json;
    Object.assign(facts, { root, faults, whole: !faults.some(isDamage) });
    if (root?.type === 'table') readVocabularyTable(reading, root);
    else if (root?.type === 'object') {
      if (this.kind !== 'addedTokens') noteRepeatedKeys(reading, root);
      if (this.kind) JSON_READERS[this.kind]?.(reading, root);
      if (this.kind !== 'tokenizer' && faults.length > 0) noteHalfCharacters(reading);
    } else if (root && facts.whole) {
      const raisesIn = this.kind === 'tokenizer' ? (['rust-outline'] as const) : PYTHON;
      facts.defects.push(...wrongType(reading, root, { name: 'The whole file', wanted: 'an object', raisesIn }));
    }
    return withoutGuesses(facts);
  }

  private obstacle(): Obstacle | undefined {
    const size = this.text.bytes.length;
    if (size > LARGEST_FILE) return { cause: 'too-large', at: { start: 0, end: 0 }, size };
    const obstacle = this.disk.obstacle ?? impostor(this.text, this.isJson);
    if (obstacle || !this.isJson) return obstacle;
    const { faults } = this.json;
    const tooDeep = faults.find((fault) => fault.kind === 'too-deep');
    if (tooDeep) return { cause: 'too-deep', at: tooDeep };
    return faults.some(isDamage) ? pastedJson(this.text) : undefined;
  }
}

/** Past the first damage the parser guesses at the structure, so what seems wrong there may be sound. */
function withoutGuesses(facts: Facts): Facts {
  const damage = facts.faults.find(isDamage);
  if (!damage) return facts;
  const isCertain = ({ end }: Span) => end < damage.start;
  for (const setting of facts.specials.values()) setting.defects = setting.defects.filter(isCertain);
  return {
    ...facts,
    defects: facts.defects.filter(isCertain),
    oddKeys: facts.oddKeys.filter(({ member }) => isCertain(member)),
  };
}
