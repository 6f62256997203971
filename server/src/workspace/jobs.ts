// Slow work that the server leaves to a child, so that it goes on answering and the memory is given back.
import { TextFile } from '../formats/text-file';
import { formatting } from '../ide/formatting';
import { TextBuffer } from '../text/text-buffer';
import { compareSides } from './comparing';
import { encodeLines, judgeRecords } from './record-jobs';
import { surveyWorkspace } from './workspace-survey';

type Formatted = { name: string; bytes: Uint8Array; options: Parameters<typeof formatting>[1] };

export const JOBS = {
  compare: compareSides,
  encodeLines,
  judgeRecords,
  format: ({ name, bytes, options }: Formatted) => formatting(new TextFile(name, new TextBuffer(bytes)), options),
  survey: surveyWorkspace,
};
