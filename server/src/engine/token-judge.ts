import { columnsToRead, holdsTokens } from '../analysis/dataset/columns';
import { type Example } from '../analysis/dataset/example';
import { fieldsOf, isObject, parseRecord } from '../analysis/dataset/fields';
import { habitsOf } from '../analysis/dataset/habits';
import { type FileLayout } from '../analysis/dataset/layout';
import { shapeOf } from '../analysis/dataset/shapes';
import { signsOf } from '../analysis/dataset/signs';
import { type SourceRecord } from '../analysis/dataset/source-record';
import { examplesIn } from '../analysis/dataset/tokenized';
import { type TrainingSettings } from '../analysis/dataset/trainer';
import { type TrainingRun } from '../analysis/dataset/training-run';
import { modelOf } from '../analysis/weights/embedding';
import { Refusal } from '../edits/plan';
import { Folder } from '../folder/folder';
import { generatesText } from '../folder/generation';
import { loadsOf } from '../loaders/loads';
import { unreadableTokenFile, whyUnknown } from '../phrases/unchecked';
import { rowRaises, unfitting } from '../rules/records/row-raises';
import { noListOfIds, notJson, otherShape, unreadableRow } from '../rules/records/unreadable-row';
import { type Flaw, type Rule } from '../rules/rule';
import { booleanOf } from '../syntax/json/nodes';
import { keepLast } from '../text/keeping';
import { cutAt, flawUnder, NO_VERDICT, type RecordVerdict, verdictOnTokens } from './record-verdict';

// Judges records of token IDs. Nothing is encoded for them but a sample, so they need no child.

type Judged = { examples: Example[] } | { verdict: RecordVerdict };

const isWhole = (item: unknown): item is number | boolean => Number.isInteger(item) || typeof item === 'boolean';

/** Nothing for a record without token IDs. In a binary file all records have one JSON. */
const columnsIn = keepLast(({ columns }: FileLayout, json: string) => {
  const parsed = parseRecord(json);
  if (!isObject(parsed)) return undefined;
  const found = columnsToRead(Object.keys(parsed), columns).map(([theirs, ours]) => ({
    theirs,
    ours,
    value: parsed[theirs],
  }));
  return holdsTokens((name) => found.some(({ ours }) => ours === name)) ? found : undefined;
});

export class TokenJudge {
  private readonly run: TrainingRun;
  /** An encoder and a decoder, or a classifier, has labels of another meaning. */
  private readonly isCausal: boolean;

  /** It throws a `Refusal` if the model's IDs are unknown. */
  constructor(
    private readonly folder: Folder,
    { maxLength }: TrainingSettings,
    private readonly layout: FileLayout,
  ) {
    const { known, main } = loadsOf(folder);
    if (!known || unreadableTokenFile(folder))
      throw new Refusal(
        `This model's IDs are unknown, as ${whyUnknown(folder, main).why}. Give a model that has a sound tokenizer.json.`,
      );
    const model = modelOf(folder) ?? folder;
    this.run = { signs: signsOf(folder), cut: cutAt(maxLength) };
    this.isCausal = generatesText(model) && booleanOf(model.setting('modelConfig', 'is_encoder_decoder')) !== true;
  }

  /** Looks at the file's first records, before any is judged. It probes. */
  learn(records: SourceRecord[]): void {
    const examples = records
      .map((record) => this.read(record))
      .flatMap((read) => ('examples' in read ? read.examples : []));
    this.run.habits = habitsOf(this.run.signs, examples);
  }

  judge(record: SourceRecord): { verdict: RecordVerdict; examples: Example[] } {
    const read = this.read(record);
    return 'examples' in read
      ? { ...read, verdict: verdictOnTokens(read.examples, this.run) }
      : { ...read, examples: [] };
  }

  private read({ json, lists: inFile }: SourceRecord): Judged {
    const { columns } = this.layout;
    const faulty = (rule: Rule, flaw: Flaw) => ({ verdict: { ...NO_VERDICT, flaws: [flawUnder(rule, flaw)] } });
    const found = columnsIn(this.layout, json);
    if (!found) {
      const read = fieldsOf(json, columns);
      return faulty(
        unreadableRow,
        'error' in read
          ? notJson(read.error)
          : otherShape(
              { kind: 'other-shape', keys: read.keys, shape: shapeOf(read.fields) },
              'tokens',
              this.folder.commands,
            ),
      );
    }
    if (!this.isCausal)
      return {
        verdict: { ...NO_VERDICT, unchecked: 'we judge only the labels of a model that goes on with its input' },
      };
    const lists = new Map<string, Int32Array>();
    for (const { theirs, ours, value } of found) {
      const list =
        inFile?.get(theirs) ??
        (Array.isArray(value) && value.every(isWhole) ? Int32Array.from(value, Number) : undefined);
      if (list) lists.set(ours, list);
      // A mask or positions may have more dimensions, and then tell us nothing.
      else if (/ids$|labels$/.test(ours) && ours !== 'position_ids')
        return faulty(unreadableRow, noListOfIds(theirs, ours, this.layout));
    }
    const examples = examplesIn(lists, this.run.signs);
    return Array.isArray(examples) ? { examples } : faulty(rowRaises, unfitting(examples));
  }
}
