import { chatFolder, JINJA, retyped, TOKENIZER_CONFIG, without } from '../support/fixtures.mjs';
import { withSettings, withTemplate } from '../support/variations.mjs';

export const faults = [
  {
    name: 'an unclosed block',
    files: retyped(JINJA, '{% endfor %}', ''),
    level: 'error',
    file: JINJA,
    underlined: 'for',
  },
  {
    name: 'inside a JSON string, after escapes',
    files: withSettings({ chat_template: '"é😀"\n{{ messages | lenght }}' }, without(chatFolder(), JINJA)),
    level: 'error',
    file: TOKENIZER_CONFIG,
    underlined: 'lenght',
  },
  {
    name: 'a tag of an extension',
    files: withTemplate('{% do messages.append(1) %}'),
    level: 'error',
    file: JINJA,
    underlined: 'do',
  },
];

export const quiet = [
  {
    name: 'what only Python accepts',
    files: withTemplate(
      '{% with a = 1 %}{{ a ** 2 }}{% endwith %}{% raw %}{{{% endraw %}{% if a %}{{ a | fromjson }}{% endif %}{{ messages | join(attribute="content") }}<|im_end|>',
    ),
  },
];
