import { type FileLayout } from '../analysis/dataset/layout';
import type { TrainingSettings } from '../analysis/dataset/trainer';
import { Refusal } from '../edits/plan';
import { withAnswers } from '../engine/answers';
import { type RecordVerdict, verdictOnText } from '../engine/record-verdict';
import { trainingFor } from '../engine/training';
import { type Audience } from '../folder/audience';
import { Folder } from '../folder/folder';
import type { ProbeKinds, WholeTokenizer } from '../folder/probes';
import { BatchEncoder } from '../host/batch-encoder';
import { encodingAsJson, lineInput, type LineOptions } from '../inspect/encode-lines';
import { type Playable, playedWith, type PlaygroundResult, prepareToPlay } from '../inspect/playground';
import { sequencesOfText, type SequenceView } from '../inspect/record-view';
import { describeLibraryFailure } from '../phrases/results';
import { inBatches, zip } from '../text/collections';
import { folderNow, ModelFolder } from './model-folder';
import type { FolderSite } from './sites';
import { Workspace } from './workspace';

// The child's half of the work on many rows. It keeps the model from one batch to the next.

/** While the library encodes so many rows, the next are rendered. */
const RECORDS_AT_ONCE = 64;

export interface ModelState {
  site: FolderSite;
  /** The editor's texts that beat its files. */
  texts?: Map<string, Uint8Array>;
  /** Another one makes the child look at the folder again. */
  revision?: string;
  audience?: Audience;
}

export interface Refused {
  refusal: string;
}

export interface JudgedRecord {
  verdict: RecordVerdict;
  sequences?: SequenceView[];
}

export interface RecordsOrder {
  model: ModelState;
  settings: TrainingSettings;
  layout: FileLayout;
  withSequences?: boolean;
}

let kept: { model: ModelFolder; revision: string | undefined; folder?: Folder } | undefined;

function folderOf({ site, texts, revision, audience }: ModelState): Folder {
  if (JSON.stringify(kept?.model.site) !== JSON.stringify(site)) kept = undefined;
  if (kept?.folder && kept.revision === revision) return kept.folder;
  kept = { model: kept?.model ?? new ModelFolder(new Workspace({ audience }), site), revision };
  return (kept.folder = folderNow(kept.model, texts));
}

/** An error would end the child, and count as a bug of ours. */
async function orRefused<T>(work: () => Promise<T>): Promise<T | Refused> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof Refusal) return { refusal: error.message };
    throw error;
  }
}

async function encoderFor(tokenizer: WholeTokenizer): Promise<BatchEncoder> {
  const encoder = await BatchEncoder.load(tokenizer);
  if (encoder instanceof BatchEncoder) return encoder;
  throw new Refusal(describeLibraryFailure(encoder));
}

export const judgeRecords = ({ model, settings, layout, withSequences, jsons }: RecordsOrder & { jsons: string[] }) =>
  orRefused(async () => {
    const { trainer, tokenizer, notes } = trainingFor(folderOf(model), settings, layout);
    const encoder = await encoderFor(tokenizer);
    const started = inBatches(jsons, RECORDS_AT_ONCE).map((batch) => {
      const records = batch.map((json) => trainer.prepare(json));
      return { records, coming: encoder.encode(records.flatMap(({ texts }) => texts)) };
    });
    const answers: JudgedRecord[] = [];
    for (const { records, coming } of started) {
      const encoded = await coming;
      for (const prepared of records) {
        const record = trainer.finish(prepared, encoded.splice(0, prepared.texts.length));
        answers.push({
          verdict: verdictOnText(record),
          sequences: withSequences ? sequencesOfText(record) : undefined,
        });
      }
    }
    return { answers, notes };
  });

export interface EncodedLine {
  error?: string;
  tokens: number;
  /** As JSON it is written here, since that travels far faster than its lists do. */
  result?: PlaygroundResult | string;
}

async function encodingsOf(questions: Playable['question'][]): Promise<ProbeKinds['encode']['answer'][]> {
  if (!questions[0]) return [];
  const encoder = await encoderFor(questions[0].tokenizer);
  const wrapped = await encoder.encode(
    questions.map(({ text, addSpecialTokens }) => ({ text, isWrapped: addSpecialTokens })),
  );
  const isWrapped = questions.some(({ addSpecialTokens }) => addSpecialTokens);
  const bare = isWrapped ? await encoder.encode(questions.map(({ text }) => ({ text, isWrapped: false }))) : wrapped;
  const texts = await encoder.decode(bare.map((answer) => ('ids' in answer ? answer.ids : [])));
  return zip(wrapped, texts).map(([answer, decoded]) =>
    'error' in answer
      ? answer
      : { encoding: { ids: answer.ids, tokens: answer.tokens(), offsets: answer.offsets(), decoded } },
  );
}

export const encodeLines = ({
  model,
  asJson,
  jsons,
  ...options
}: LineOptions & { model: ModelState; asJson: boolean; jsons: string[] }) =>
  orRefused(async () => {
    const folder = folderOf(model);
    const encodeBatch = async (batch: string[]) => {
      const playables = batch.map((json) => prepareToPlay(folder, lineInput(json, options)));
      const encodings = await encodingsOf(
        playables.flatMap((playable) => ('question' in playable ? playable.question : [])),
      );
      return { playables, encodings };
    };
    // The first batch alone loads the tokenizer.
    const [first = [], ...rest] = inBatches(jsons, RECORDS_AT_ONCE);
    const answers: EncodedLine[] = [];
    for (const coming of [await encodeBatch(first), ...rest.map(encodeBatch)]) {
      const { playables, encodings } = await coming;
      for (const playable of playables) {
        const answer = 'question' in playable ? encodings.shift() : undefined;
        const result = await withAnswers(
          () => folder,
          () =>
            !('question' in playable)
              ? playable
              : answer
                ? playedWith(folder, playable, answer, { withPieces: !asJson })
                : playable.soFar,
        );
        const tokens = result.encoding?.ids.length ?? 0;
        if (result.error && !result.isUnknown) answers.push({ error: result.error, tokens });
        else answers.push({ tokens, result: asJson ? JSON.stringify(encodingAsJson(result)) : result });
      }
    }
    return { answers, notes: [] };
  });
