import { Folder } from '../../folder/folder';
import type { LibraryFailure } from '../../folder/probes';
import { Template } from '../../formats/template';
import { loadsOf } from '../../loaders/loads';
import type { Rendered, Rendering } from '../../syntax/jinja/runtime/render';
import { Str } from '../../syntax/jinja/runtime/str';
import { Dict, type Value } from '../../syntax/jinja/runtime/values';
import type { Statement } from '../../syntax/jinja/tree';
import { isDefined, itemAt } from '../../text/collections';
import { chatContext, type ChatContext, hasTools, renderChat, templateFor } from '../chat/chat';
import { conversationOf, readJsonValue } from '../chat/conversation';
import { maskOf } from '../chat/mask';
import { doubtfulIn } from '../pipeline/tokenizer-json';
import { Characters } from './characters';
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

// What TRL's SFTTrainer makes of a row. Encoding is slow and done in batches, so it stands between two steps.

export interface TrainingSettings {
  maxLength?: number;
  assistantOnly?: boolean;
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
  | { kind: 'other-shape'; value: Value }
  | { kind: 'wrong-value'; path: JsonPath; wanted: WrongValue['wanted'] }
  | { kind: 'half-character' }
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

interface Written {
  side: Side;
  text: string;
  prompt?: string;
  /** What `{% generation %}` marks, if only that is trained. */
  marked?: [number, number][];
}

export interface Example extends Written, Encoded {
  promptIds?: number[];
  /** For each token before the cut is made, whether it gets a loss. */
  mask: boolean[];
  /** Only replies are trained and it has none, so TRL raises. */
  lacksReply: boolean;
}

export interface PreparedRow {
  /** That of the file. */
  shape: Shape | undefined;
  fields: Dict;
  sides: Side[];
  obstacle?: Obstacle;
  written: Written[];
  /** Those that no earlier row had. Each is encoded alone, to learn whether it is lost. */
  newCharacters: string[];
  texts: Unencoded[];
}

export interface TrainingRow extends Pick<PreparedRow, 'shape' | 'fields' | 'sides' | 'obstacle'> {
  trainer: Trainer;
  examples: Example[];
}

export class Trainer {
  readonly load: ReturnType<typeof loadsOf>['main'];
  readonly characters: Characters;
  private readonly context: ChatContext;

  constructor(
    readonly folder: Folder,
    readonly settings: TrainingSettings,
    /** The template as it is run: it may have been marked in memory. */
    private readonly bodyOf: (template: Template) => Statement[],
  ) {
    this.load = loadsOf(folder).main;
    this.context = chatContext(folder);
    this.characters = new Characters(this.load);
  }

  prepare(json: string, shape: Shape | undefined): PreparedRow {
    const row: PreparedRow = { shape, fields: new Dict(), sides: [], written: [], newCharacters: [], texts: [] };
    const read = readJsonValue(json);
    if ('error' in read) return { ...row, obstacle: { kind: 'not-json', error: read.error } };
    const { value } = read;
    if (!(value instanceof Dict) || !shape || shapeOf(value) !== shape)
      return { ...row, obstacle: { kind: 'other-shape', value } };

    try {
      row.fields = value;
      row.sides = sidesOf(value, shape);
      row.written = row.sides.map((side) => this.write(value, side, json.length));
    } catch (error) {
      if (error instanceof Blocked) return { ...row, obstacle: error.obstacle };
      if (!(error instanceof WrongValue)) throw error;
      return { ...row, obstacle: { kind: 'wrong-value', path: error.path, wanted: error.wanted } };
    }
    // A template writes its own special tokens, and apply_chat_template adds none.
    const isWrapped = !isConversational(shape);
    row.newCharacters = row.written.flatMap(({ text }) => this.characters.newIn(text));
    row.texts = [
      ...row.written
        .flatMap(({ text, prompt }) => [text, prompt].filter(isDefined))
        .map((text) => ({ text, isWrapped })),
      ...row.newCharacters.map((text) => ({ text, isWrapped: false })),
    ];
    return row;
  }

  /** Rows are finished in the order in which they were prepared, each with the answers for its `texts`. */
  finish(row: PreparedRow, answers: (Encoded | LibraryFailure)[]): TrainingRow {
    const failure = answers.find((answer) => 'error' in answer);
    if (failure) return { ...row, trainer: this, examples: [], obstacle: { kind: 'library', error: failure.error } };
    let next = 0;
    const take = () => itemAt(answers, next++) as Encoded;
    const examples = row.written.map((written) => {
      const encoded = take();
      return exampleOf(written, encoded, written.prompt === undefined ? undefined : take().ids);
    });
    for (const character of row.newCharacters) this.characters.learn(character, take());
    return { ...row, trainer: this, examples };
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
    const rendered = renderChat(this.bodyOf(template), this.context, conversation);
    return rendered.failure ? { kind: 'template', failure: rendered.failure } : rendered;
  }

  private write(fields: Dict, side: Side, size: number): Written {
    const written = side.turns ? this.writeChat(fields, side, size) : this.writeText(fields, side);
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
    return { side, text, prompt, marked: this.settings.assistantOnly ? trained : undefined };
  }

  private writeText(fields: Dict, side: Exclude<Side, { turns: Turn[] }>): Written {
    const eos = this.load.specials.roles.get('eos')?.content;
    if (eos === undefined) throw new Blocked({ kind: 'no-eos' });
    // TRL ends the column "text" if there is one, and then not the completion.
    const other = side.path[0] === 'completion' ? fields.field('text') : undefined;
    const isEnded = side.text.endsWith(eos) || (other instanceof Str && !other.text.endsWith(eos));
    return { side, text: (side.prompt ?? '') + side.text + (isEnded ? '' : eos), prompt: side.prompt };
  }
}

/** They may be JSON in a string. */
function toolsOf(fields: Dict): { value: Value } | { error: string } {
  const tools = fieldOf(fields, 'tools');
  const read = tools instanceof Str ? readJsonValue(tools.text) : { value: tools };
  return 'error' in read ? { error: '"tools" is a text that holds no JSON.' } : read;
}

function exampleOf(written: Written, encoded: Encoded, promptIds: number[] | undefined): Example {
  const { ids, tokenAt } = encoded;
  const mask = written.marked ? maskOf(written.marked, ids.length, tokenAt) : ids.map(() => true);
  const lacksReply = written.marked !== undefined && !mask.includes(true);
  return { ...written, ...encoded, promptIds, lacksReply, mask: mask.fill(false, 0, promptIds?.length ?? 0) };
}
