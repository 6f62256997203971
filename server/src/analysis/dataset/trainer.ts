import { Folder } from '../../folder/folder';
import type { LibraryFailure } from '../../folder/probes';
import { Template } from '../../formats/template';
import { loadsOf } from '../../loaders/loads';
import type { Rendered, Rendering } from '../../syntax/jinja/runtime/render';
import { Str } from '../../syntax/jinja/runtime/str';
import { Dict, type Value } from '../../syntax/jinja/runtime/values';
import type { Statement } from '../../syntax/jinja/tree';
import { zip } from '../../text/collections';
import { chatContext, type ChatContext, hasTools, renderChat, templateFor } from '../chat/chat';
import { conversationOf, readJsonValue } from '../chat/conversation';
import { maskOf } from '../chat/mask';
import { doubtfulIn } from '../pipeline/tokenizer-json';
import { Characters } from './characters';
import { type ColumnNames } from './columns';
import { type Example, NO_LOSS, NO_PADDING } from './example';
import { fieldsOf } from './fields';
import { type FileLayout } from './layout';
import { repliesSaid } from './said';
import {
  fieldOf,
  isConversational,
  type JsonPath,
  type Shape,
  shapeOf,
  type Side,
  sidesOf,
  type Turn,
  WrongValue,
} from './shapes';
import { Signs, signsOf } from './signs';

// What TRL's SFTTrainer makes of a row. Encoding is slow and done in batches, so it stands between two steps.

export const TRL_MAX_LENGTH = 1024;
/** In UTF-16 units. The library takes some hundred bytes for each while it encodes. */
export const LONGEST_TEXT = 2 ** 21;
/** Each costs the template's whole allowance of steps, so after so many the rest are not tried. */
const MOST_STOPPED = 20;

export interface TrainingSettings {
  maxLength?: number;
  assistantOnly?: boolean;
  columns?: ColumnNames;
}

/** A text to encode. `isWrapped` adds the post-processor's tokens. */
export interface Unencoded {
  text: string;
  isWrapped: boolean;
}

export interface Encoded {
  ids: number[];
  /** The token that holds a character, by its offset in code points. */
  tokenAt: (offset: number) => number | undefined;
  tokens: () => string[];
  offsets: () => [number, number][];
}

/** Why a row gives no examples. */
export type Obstacle =
  | { kind: 'not-json'; error: string }
  | { kind: 'other-shape'; keys: string[] | undefined; shape: Shape | undefined }
  | { kind: 'wrong-value'; path: JsonPath; wanted: WrongValue['wanted'] }
  | { kind: 'half-character' | 'too-long' }
  | { kind: 'arguments'; error: string }
  | { kind: 'no-template' | 'no-eos' | 'no-messages' }
  | { kind: 'template'; failure: NonNullable<Rendering['failure']> }
  | { kind: 'library'; error: string }
  /** We cannot know its IDs. */
  | { kind: 'doubtful'; token: string };

class Blocked extends Error {
  constructor(readonly obstacle: Obstacle) {
    super();
  }
}

export interface Written {
  source: Side;
  text: string;
  prompt?: string;
  /** What `{% generation %}` marks, if only that is trained. */
  marked?: [number, number][];
}

export interface TextExample extends Example, Written, Omit<Encoded, 'ids'> {
  promptIds?: number[];
  /** Only replies are trained and it has none, so TRL raises. */
  lacksReply: boolean;
}

export interface PreparedRecord {
  fields: Dict;
  sides: Side[];
  obstacle?: Obstacle;
  written: Written[];
  /** Those that no earlier row had. Each is encoded alone, to learn whether it is lost. */
  newCharacters: string[];
  texts: Unencoded[];
}

export interface TextRecord extends Pick<PreparedRecord, 'fields' | 'sides' | 'obstacle'> {
  trainer: Trainer;
  examples: TextExample[];
}

export class Trainer {
  readonly load: ReturnType<typeof loadsOf>['main'];
  readonly characters: Characters;
  private readonly context: ChatContext;
  private stopped: { obstacle: Obstacle; times: number } | undefined;

  constructor(
    readonly folder: Folder,
    readonly settings: TrainingSettings,
    readonly layout: FileLayout,
    /** The templates whose replies were marked in memory, as they are run. */
    readonly marked: ReadonlyMap<Template, Statement[]>,
  ) {
    this.load = loadsOf(folder).main;
    this.context = chatContext(folder);
    this.characters = new Characters(this.load);
  }

  prepare(json: string): PreparedRecord {
    const { shape, columns } = this.layout;
    const record: PreparedRecord = { fields: new Dict(), sides: [], written: [], newCharacters: [], texts: [] };
    const read = fieldsOf(json, columns);
    if ('error' in read) return { ...record, obstacle: { kind: 'not-json', error: read.error } };
    const { fields, keys } = read;
    if (!shape || shapeOf(fields) !== shape)
      return { ...record, obstacle: { kind: 'other-shape', keys, shape: shapeOf(fields) } };
    try {
      record.fields = fields;
      record.sides = sidesOf(fields, shape);
      record.written = record.sides.map((side) => this.write(fields, side, json.length));
    } catch (error) {
      if (error instanceof Blocked) return { ...record, obstacle: error.obstacle };
      if (!(error instanceof WrongValue)) throw error;
      return { ...record, obstacle: { kind: 'wrong-value', path: error.path, wanted: error.wanted } };
    }
    // A template writes its own special tokens, and apply_chat_template adds none.
    const isWrapped = !isConversational(shape);
    record.newCharacters = record.written.flatMap(({ text }) => this.characters.newIn(text));
    record.texts = [
      ...[...record.written.map(({ text }) => text), ...record.written.flatMap(({ prompt }) => prompt ?? [])].map(
        (text) => ({
          text,
          isWrapped,
        }),
      ),
      ...record.newCharacters.map((text) => ({ text, isWrapped: false })),
    ];
    return record;
  }

  /** Rows are finished in the order in which they were prepared, each with the answers for its `texts`. */
  finish(record: PreparedRecord, answers: (Encoded | LibraryFailure)[]): TextRecord {
    const failure = answers.find((answer) => 'error' in answer);
    if (failure) return { ...record, trainer: this, examples: [], obstacle: { kind: 'library', error: failure.error } };
    const encoded = answers.filter((answer) => 'ids' in answer);
    const wholes = encoded.splice(0, record.written.length);
    const examples = zip(record.written, wholes).map(([written, whole]) =>
      exampleOf(signsOf(this.folder), written, whole, written.prompt === undefined ? undefined : encoded.shift()?.ids),
    );
    if (examples.length > 1)
      for (const [example, side] of zip(examples, ['chosen', 'rejected'] as const)) example.side = side;
    for (const [character, alone] of zip(record.newCharacters, encoded)) this.characters.learn(character, alone);
    return { ...record, trainer: this, examples };
  }

  render(fields: Dict, messages: Dict[], { size = 0, generationPrompt = false } = {}): Rendered | Obstacle {
    const tools = toolsOf(fields);
    const conversation =
      'error' in tools
        ? tools
        : conversationOf(
            { messages, tools: tools.value, switches: fieldOf(fields, 'chat_template_kwargs'), generationPrompt },
            size,
          );
    if ('error' in conversation) return { kind: 'arguments', error: conversation.error };
    const template = templateFor(this.folder, hasTools(conversation));
    if (!template) return { kind: 'no-template' };
    if (messages.length === 0) return { kind: 'no-messages' };
    if (this.stopped && this.stopped.times >= MOST_STOPPED) return this.stopped.obstacle;
    const rendered = renderChat(this.marked.get(template) ?? template.body, this.context, conversation);
    if (!rendered.failure) {
      this.stopped = undefined;
      return rendered;
    }
    // The error itself would hold on to all that the template has printed.
    const { kind, message, span, variable } = rendered.failure;
    const obstacle: Obstacle = { kind: 'template', failure: { kind, message, span, variable } };
    if (kind === 'stopped') this.stopped = { obstacle, times: (this.stopped?.times ?? 0) + 1 };
    return obstacle;
  }

  private write(fields: Dict, side: Side, size: number): Written {
    const written = side.turns ? this.writeChat(fields, side, size) : this.writeText(fields, side);
    if (written.text.length > LONGEST_TEXT) throw new Blocked({ kind: 'too-long' });
    if (!written.text.isWellFormed()) throw new Blocked({ kind: 'half-character' });
    const token = doubtfulIn(this.load, written.text);
    if (token !== undefined) throw new Blocked({ kind: 'doubtful', token });
    return written;
  }

  private writeChat(fields: Dict, side: Side & { turns: Turn[] }, size: number): Written {
    const render = (turns: Turn[], generationPrompt: boolean) => {
      const messages = turns.map(({ message }) => message);
      const rendered = this.render(fields, messages, { size, generationPrompt });
      if ('kind' in rendered) throw new Blocked(rendered);
      return rendered;
    };
    const { turns, promptTurns } = side;
    const prompt = promptTurns === undefined ? undefined : render(turns.slice(0, promptTurns), true).text;
    const { text, trained } = render(turns, false);
    return { source: side, text, prompt, marked: this.settings.assistantOnly ? trained : undefined };
  }

  private writeText(fields: Dict, side: Exclude<Side, { turns: Turn[] }>): Written {
    const eos = this.load.specials.roles.get('eos')?.content;
    if (eos === undefined) throw new Blocked({ kind: 'no-eos' });
    // TRL ends the column "text" if there is one, and then not the completion.
    const other = side.path[0] === 'completion' ? fields.field('text') : undefined;
    const isEnded = side.text.endsWith(eos) || (other instanceof Str && !other.text.endsWith(eos));
    return { source: side, text: (side.prompt ?? '') + side.text + (isEnded ? '' : eos), prompt: side.prompt };
  }
}

/** They may be JSON in a string. */
function toolsOf(fields: Dict): { value: Value } | { error: string } {
  const tools = fieldOf(fields, 'tools');
  const read = tools instanceof Str ? readJsonValue(tools.text) : { value: tools };
  return 'error' in read ? { error: '"tools" is a text that holds no JSON.' } : read;
}

function exampleOf(signs: Signs, written: Written, encoded: Encoded, promptIds: number[] | undefined): TextExample {
  const ids = Int32Array.from(encoded.ids);
  const mask = written.marked && maskOf(written.marked, ids.length, encoded.tokenAt);
  const labels = (mask ? ids.map((id, index) => (mask[index] ? id : NO_LOSS)) : ids.slice()).fill(
    NO_LOSS,
    0,
    promptIds?.length ?? 0,
  );
  const example: TextExample = {
    ...written,
    ...encoded,
    ids,
    labels,
    promptIds,
    lacksReply: mask?.includes(true) === false,
    madeBy: 'trl',
    padding: NO_PADDING,
    survey: signs.survey({ ids, labels }),
    replies: () => repliesSaid(signs, example),
  };
  return example;
}
