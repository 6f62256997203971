import type { TargetName } from '../../../server/src/protocol/data';
import type { Overview } from '../../../server/src/protocol/messages';
import { ask, coalesced, keep, kept } from './bridge';
import { ConversationForm } from './conversation-form';
import { checkbox, div, element, select, textBox, type View } from './dom';
import { drawResult } from './playground-result';

export class Playground implements View {
  readonly root: HTMLElement;
  private readonly mode = select('What to encode', { text: 'Text', conversation: 'Conversation' }, 'text');
  private readonly target = select(
    'Which loader',
    { '': 'Default loader', tokenizers: 'tokenizers library', v5: 'transformers 5', v4: 'transformers 4' },
    '',
  );
  private readonly stages = checkbox('Show the stages', false);
  private readonly wrap = checkbox("Add the post-processor's tokens", true);
  private readonly text = textBox('Text to encode', 'Hello world! 你好，世界。');
  private readonly conversation = new ConversationForm();
  private readonly output = div('output');
  private modeChosen = false;

  constructor() {
    const form = div(
      'form',
      div('controls', this.mode, this.target, this.wrap.root, this.stages.root),
      this.text,
      this.conversation.root,
    );
    this.root = div('playground', form, this.output);
    this.mode.oninput = () => {
      this.modeChosen = true;
      this.applyMode();
    };
    form.oninput = () => {
      keep({ playground: this.read() });
      this.refresh();
    };
    this.applyMode();
    if (kept.playground) this.restore(kept.playground);
  }

  outdate(isOther: boolean): void {
    if (isOther) this.output.replaceChildren();
  }

  /** Until the user chooses, a folder with a template starts with a conversation. */
  adapt(template: Overview['template']): void {
    if (template) this.conversation.adapt(template);
    if (template && !this.modeChosen) this.showConversation();
  }

  showConversation(): void {
    this.modeChosen = true;
    this.mode.value = 'conversation';
    this.applyMode();
  }

  readonly refresh = coalesced(async () => {
    const { file } = kept;
    const { mode, target, text, conversation, ...options } = this.read();
    const error = mode === 'text' ? undefined : this.conversation.problem();
    if (error) return this.output.replaceChildren(...drawResult({ error, pieces: [], notes: [] }));
    if (!this.output.hasChildNodes())
      this.output.append(element('p', { className: 'muted' }, 'Loading the tokenizer…'));

    const result = await ask('play', {
      input: {
        ...(mode === 'text' ? { text } : { conversation }),
        ...options,
        target: (target as TargetName) || undefined,
      },
    });
    if (file !== kept.file) return;
    this.output.replaceChildren(
      ...drawResult(result ?? { error: 'The folder has no tokenizer files any more.', pieces: [], notes: [] }),
    );
  });

  private read(): NonNullable<typeof kept.playground> {
    return {
      mode: this.mode.value,
      target: this.target.value,
      text: this.text.value,
      conversation: this.conversation.read(),
      withStages: this.stages.input.checked,
      addSpecialTokens: this.wrap.input.checked,
    };
  }

  private restore({
    mode,
    target,
    text,
    conversation,
    withStages,
    addSpecialTokens,
  }: ReturnType<Playground['read']>): void {
    this.modeChosen = true;
    [this.mode.value, this.target.value, this.text.value] = [mode, target, text];
    this.applyMode();
    this.conversation.write(conversation);
    [this.stages.input.checked, this.wrap.input.checked] = [withStages, addSpecialTokens];
  }

  private applyMode(): void {
    const isText = this.mode.value === 'text';
    this.text.hidden = !isText;
    this.conversation.root.hidden = isText;
    // A template writes its own special tokens, and apply_chat_template adds none.
    this.wrap.input.checked = isText;
  }
}
