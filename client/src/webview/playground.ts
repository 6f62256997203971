import type { Overview } from '../../../server/src/protocol/messages';
import { ask, coalesced } from './bridge';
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
    form.oninput = this.refresh;
    this.applyMode();
  }

  /** Until the user chooses, a folder with a template starts with a conversation. */
  adapt(template: Overview['template']): void {
    if (template) this.conversation.adapt(template);
    if (this.modeChosen || !template) return;
    this.modeChosen = true;
    this.mode.value = 'conversation';
    this.applyMode();
  }

  readonly refresh = coalesced(async () => {
    const given = this.mode.value === 'text' ? { text: this.text.value } : { conversation: this.conversation.read() };
    if (!this.output.hasChildNodes())
      this.output.append(element('p', { className: 'muted' }, 'Loading the tokenizer…'));
    const result = await ask('play', {
      input: {
        ...given,
        addSpecialTokens: this.wrap.input.checked,
        target: this.target.value || undefined,
        withStages: this.stages.input.checked,
      },
    });
    this.output.replaceChildren(
      ...drawResult(result ?? { error: 'The folder has no tokenizer files any more.', pieces: [], notes: [] }),
    );
  });

  private applyMode(): void {
    const isText = this.mode.value === 'text';
    this.text.hidden = !isText;
    this.conversation.root.hidden = isText;
    // A template writes its own special tokens, and apply_chat_template adds none.
    this.wrap.input.checked = isText;
  }
}
