/** Who reads our messages. Other editors than VS Code have no commands of ours, so their users turn to the terminal. */
export type Audience = 'terminal' | 'editor';

/** How a message names our commands. */
export const COMMANDS = {
  terminal: {
    seeFindings: 'Run "check" on the model',
    fix: '"fix"',
    reserve: '"reserve"',
    seeExportFindings: 'Run "check --target llama.cpp" on the folder,',
    nameColumns: 'If yours only have other names, say so, as in --column prompt=question',
    markReplies: '"mark-replies"',
    unmarkReplies: '"mark-replies --remove"',
  },
  editor: {
    seeFindings: "Look at the model's findings in Problems",
    fix: 'its quick fix',
    reserve: '"Reserve Placeholders…"',
    seeExportFindings: 'Add "llama.cpp" to "targets" in .tokenizer-lens.json, open Problems,',
    nameColumns:
      'If yours only have other names, give this file "columns", such as {"prompt": "question"}, in .tokenizer-lens.json',
    markReplies: '"Mark Replies for Training"',
    unmarkReplies: '"Remove the Marks for Training"',
  },
} satisfies Record<Audience, Record<string, string>>;

export type CommandNames = (typeof COMMANDS)[Audience];
