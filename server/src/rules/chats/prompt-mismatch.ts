import { leakingBlanks } from '../../analysis/chat/blanks';
import { originAt } from '../../analysis/chat/chat';
import { printedAt, sampledTemplate } from '../../analysis/chat/sampler';
import { assistant, QUESTION, reasoned, REASONING_FORMS, SAID } from '../../analysis/chat/samples';
import { strayMarkers } from '../../analysis/chat/stray-markers';
import { beforeReasoning, reasoningTagsIn, sharedStart, turnsOf } from '../../analysis/chat/turns';
import { generatesText } from '../../folder/generation';
import { slotsByContent } from '../../folder/slots';
import type { NameMention } from '../../formats/mention';
import type { Rendered } from '../../syntax/jinja/runtime/render';
import { expressionsIn } from '../../syntax/jinja/walk';
import { nearMatch } from '../../text/near-match';
import { quote } from '../../text/wording';
import type { Rule } from '../rule';
import { jinjaString, templateFix } from './template-fix';

export const promptMismatch: Rule = {
  name: 'prompt-mismatch',
  severity: 'warning',
  when: "The generation prompt's role header is not the one that replies have in training. It is info if the prompt opens a reasoning block that no form of reply keeps, holds an empty one that a plain reply lacks, or goes on past the header.",
  quiet:
    'The prompt only opens a reasoning block, and some form of reply continues it; stray white space or a misspelt marker explains it.',
  fixes: 'Write the header that replies have.',
  check(folder) {
    const { template, sampler } = sampledTemplate(folder) ?? {};
    const turns = sampler && turnsOf(sampler);
    if (!template || !turns || turns.prompted === turns.unprompted || !generatesText(folder)) return [];
    const { prompted, beforeReply } = turns;
    const replies = [assistant(SAID.reply), ...REASONING_FORMS.map((form) => reasoned(form, SAID.thought, SAID.reply))];
    const trained = () => replies.map((reply) => sampler.after(SAID.question, [...QUESTION, reply]) ?? '');
    const tag = reasoningTagsIn(prompted).at(-1);
    const closesBlock = tag !== undefined && /\/|end|<channel\|>/i.test(tag[0]);
    if (beforeReply.startsWith(prompted) || (!closesBlock && trained().some((text) => text.startsWith(prompted))))
      return [];

    const isMisspelt = ({ content }: NameMention) =>
      (prompted + beforeReply).includes(content) && nearMatch(content, slotsByContent(folder).keys());
    if (leakingBlanks({ template, sampler }).length > 0 || strayMarkers(folder).some(isMisspelt)) return [];

    const rendered = sampler.render(QUESTION, { prompt: true }) as Rendered;
    const placeOfPrompt = (offset: number) =>
      printedAt(template, rendered, rendered.text.length - prompted.length + Math.min(offset, prompted.length - 1));
    const header = beforeReasoning(prompted);
    const usual = beforeReasoning(beforeReply);
    if (tag && (usual.startsWith(header.trimEnd()) || header.startsWith(usual.trimEnd()))) {
      if (closesBlock) {
        const message = `The generation prompt ends with ${quote(prompted.slice(header.length))}, which a plain reply does not start with in training. A trainer that masks the prompt by its length then hides the start of each reply, and all of a short one. Print the same before a reply, or train with {% generation %}.`;
        return [{ at: placeOfPrompt(header.length), severity: 'info', message }];
      }
      const opensBlock = !trained().some((text) => text.includes(tag[0]));
      const message = `The generation prompt opens ${quote(tag[0])}, but no reply keeps that block in training, so fine-tuning through this template teaches the model nothing about what follows the prompt. Keep the reasoning of the last reply, or use a template for training.`;
      return opensBlock ? [{ at: placeOfPrompt(tag.index), severity: 'info', message }] : [];
    }

    const extra = prompted.startsWith(usual) && turns.opener.trim() ? prompted.slice(usual.length) : '';
    if (extra.trim()) {
      const message = `The generation prompt goes on with ${quote(extra)}, which no reply has in training. If the model must continue from it, start your replies with it.`;
      return [{ at: placeOfPrompt(usual.length), severity: 'info', message }];
    }

    const own = sharedStart(prompted, turns.unprompted);
    const origin = originAt(rendered, rendered.text.length - 1);
    const literal = expressionsIn(template.body).find(
      (one) => one === origin && one.kind === 'string' && one.value === prompted.slice(own),
    );
    return [
      {
        at: placeOfPrompt(sharedStart(prompted, beforeReply)),
        message: `The generation prompt is ${quote(prompted.slice(own))}, but in training a reply follows ${quote(usual.slice(sharedStart(usual, turns.unprompted)))}, so the model is prompted with text that it never saw. Make them the same.`,
        fixes: literal
          ? [
              templateFix(folder, template, `Write ${quote(turns.opener)}`, [
                { start: literal.start, end: literal.end, text: jinjaString(turns.opener) },
              ]),
            ]
          : [],
      },
    ];
  },
};
