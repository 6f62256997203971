import type { Note, Piece, PlaygroundResult } from '../../../server/src/protocol/data';
import { count, grouped, visible } from '../../../server/src/protocol/display';
import { ask, coalesced } from './bridge';
import { checkbox, ConversationForm } from './conversation-form';
import { div, element, select, span, type View } from './dom';

const MOST_PIECES = 4000;
const TINTS = 5;

export class Playground implements View {
  readonly root: HTMLElement;
  private readonly mode = select('What to encode', { text: 'Text', conversation: 'Conversation' }, 'text');
  private readonly wrap = checkbox("Add the post-processor's tokens", true);
  private readonly text = element('textarea', {
    rows: 4,
    value: 'Hello world! 你好，世界。',
    ariaLabel: 'Text to encode',
    spellcheck: false,
  });
  private readonly conversation = new ConversationForm();
  private readonly output = div('output');
  private modeChosen = false;

  constructor() {
    const form = div('form', div('controls', this.mode, this.wrap.root), this.text, this.conversation.root);
    this.root = div('playground', form, this.output);
    this.mode.oninput = () => {
      this.modeChosen = true;
      this.applyMode();
    };
    form.oninput = this.refresh;
    this.applyMode();
  }

  /** Until the user chooses, a folder with a template starts with a conversation. */
  suggest(hasTemplate: boolean): void {
    if (this.modeChosen) return;
    this.modeChosen = true;
    this.mode.value = hasTemplate ? 'conversation' : 'text';
    this.applyMode();
  }

  readonly refresh = coalesced(async () => {
    const addSpecialTokens = this.wrap.input.checked;
    const conversation = this.mode.value === 'conversation' ? this.conversation.read() : undefined;
    if (conversation && 'error' in conversation) return this.show({ ...conversation, pieces: [], notes: [] });
    if (!this.output.hasChildNodes())
      this.output.append(element('p', { className: 'muted' }, 'Loading the tokenizer…'));
    const result = await ask('play', {
      input: conversation ? { conversation, addSpecialTokens } : { text: this.text.value, addSpecialTokens },
    });
    this.show(result ?? { error: 'The folder has no tokenizer files any more.', pieces: [], notes: [] });
  });

  private applyMode(): void {
    const isText = this.mode.value === 'text';
    this.text.hidden = !isText;
    this.conversation.root.hidden = isText;
    // A template writes its own special tokens, and apply_chat_template adds none.
    this.wrap.input.checked = isText;
  }

  private show({ text, pieces, notes, error }: Omit<PlaygroundResult, 'encoding'>): void {
    const all: Note[] = error ? [{ level: 'warning', message: error }] : notes;
    const rendered = text !== undefined && this.mode.value === 'conversation';
    const wasOpen = this.output.querySelector('details')?.open ?? false;
    const parts = [
      !error &&
        element('h2', { role: 'status' }, count(pieces.length, 'token'), span('muted', 'from the tokenizers library')),
      ...all.map(({ level, message }) => element('p', { className: `note ${level}`, role: 'note' }, message)),
      !error && div('pieces', ...pieces.slice(0, MOST_PIECES).flatMap(drawPiece)),
      pieces.length > MOST_PIECES &&
        element('p', { className: 'muted' }, `The first ${grouped(MOST_PIECES)} are drawn.`),
      rendered &&
        element(
          'details',
          { open: wasOpen || Boolean(error) },
          element('summary', {}, 'The rendered template'),
          element('pre', {}, text.split('\n').map(visible).join('\n')),
        ),
    ];
    this.output.replaceChildren(...parts.filter((part) => part !== false));
  }
}

function drawPiece({ id, token, text, kind }: Piece, index: number): HTMLElement[] {
  const label = element('code', {}, visible(text).replaceAll(' ', '␣'));
  const piece = element(
    'span',
    { className: `piece ${kind} tint-${index % TINTS}`, title: visible(token) },
    label,
    span('piece-id', String(id)),
  );
  return text.endsWith('\n') ? [piece, div('line-break')] : [piece];
}
