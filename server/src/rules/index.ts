import { beyondVocabSize } from './beyond-vocab-size';
import { brokenMerge } from './broken-merge';
import { doubleBos } from './chats/double-bos';
import { markerEatsSpace } from './chats/marker-eats-space';
import { markerNotSpecial } from './chats/marker-not-special';
import { messageLost } from './chats/message-lost';
import { missingBos } from './chats/missing-bos';
import { missingReplyOpener } from './chats/missing-reply-opener';
import { missingStopToken } from './chats/missing-stop-token';
import { promptMismatch } from './chats/prompt-mismatch';
import { replyMask } from './chats/reply-mask';
import { strayReplyOpener } from './chats/stray-reply-opener';
import { strayWhitespace } from './chats/stray-whitespace';
import { templateConflict } from './chats/template-conflict';
import { templateRaises } from './chats/template-raises';
import { templateSyntax } from './chats/template-syntax';
import { templateToken } from './chats/template-token';
import { templateVariable } from './chats/template-variable';
import { configIdMismatch } from './config-id-mismatch';
import { cutOffVocabulary } from './cut-off-vocabulary';
import { duplicateId } from './duplicate-id';
import { duplicateToken } from './duplicate-token';
import { encoding } from './encoding';
import { exportFails } from './exports/export-fails';
import { exportHidesToken } from './exports/export-hides-token';
import { exportNeverStops } from './exports/export-never-stops';
import { exportRetokenized } from './exports/export-retokenized';
import { exportTemplate } from './exports/export-template';
import { exportToken } from './exports/export-token';
import { flagConflict } from './flag-conflict';
import { idConflict } from './id-conflict';
import { idGap } from './id-gap';
import { idShift } from './id-shift';
import { interruptedEdit } from './interrupted-edit';
import { invalidValue } from './invalid-value';
import { jsonSyntax } from './json-syntax';
import { lfsPointer } from './lfs-pointer';
import { mergeConflict } from './merge-conflict';
import { missingUnk } from './missing-unk';
import { mistypedPlaceholder } from './mistyped-placeholder';
import { brokenWeights } from './model/broken-weights';
import { embeddingSize } from './model/embedding-size';
import { mediaToken } from './model/media-token';
import { missingVocabulary } from './model/missing-vocabulary';
import { processorTemplate } from './model/processor-template';
import { tiedHead } from './model/tied-head';
import { untrainedToken } from './model/untrained-token';
import { oddCheckpoint } from './odd-checkpoint';
import { padIsEos } from './pad-is-eos';
import { pastedPage } from './pasted-page';
import { placeholderNumbering } from './placeholder-numbering';
import { postProcessorId } from './post-processor-id';
import { emptyReply } from './records/empty-reply';
import { foreignIds } from './records/foreign-ids';
import { formatMismatch } from './records/format-mismatch';
import { labelsShifted } from './records/labels-shifted';
import { markerInText } from './records/marker-in-text';
import { maskMisplaced } from './records/mask-misplaced';
import { nothingTrained } from './records/nothing-trained';
import { paddingTrained } from './records/padding-trained';
import { promptBoundary } from './records/prompt-boundary';
import { replyCut } from './records/reply-cut';
import { rowRaises } from './records/row-raises';
import { rowTextGarbled } from './records/row-text-garbled';
import { rowTextLost } from './records/row-text-lost';
import { samePair } from './records/same-pair';
import { stopNotTrained } from './records/stop-not-trained';
import { unknownRole } from './records/unknown-role';
import { unknownText } from './records/unknown-text';
import { unreadableRow } from './records/unreadable-row';
import { roleConflict } from './role-conflict';
import type { Rule } from './rule';
import { savedTruncation } from './saved-truncation';
import { caseMismatch } from './texts/case-mismatch';
import { garbledText } from './texts/garbled-text';
import { noLengthLimit } from './texts/no-length-limit';
import { unsavableConfig } from './texts/unsavable-config';
import { tooLarge } from './too-large';
import { classMismatch } from './transformers/class-mismatch';
import { missingClass } from './transformers/missing-class';
import { versionSkew } from './transformers/version-skew';
import { undefinedToken } from './undefined-token';
import { unknownKey } from './unknown-key';
import { unmatchableMarker } from './unmatchable-marker';
import { unreadableFile } from './unreadable-file';
import { unusedIgnore } from './unused-ignore';

/** All that judge training data. The more specific come first. */
export const RECORD_RULES: Rule[] = [
  unreadableRow,
  unknownRole,
  rowRaises,
  emptyReply,
  markerInText,
  rowTextLost,
  rowTextGarbled,
  promptBoundary,
  unknownText,
  foreignIds,
  labelsShifted,
  nothingTrained,
  paddingTrained,
  doubleBos,
  formatMismatch,
  maskMisplaced,
  stopNotTrained,
  samePair,
  replyCut,
  untrainedToken,
];

export const RECORD_ONLY_RULES = RECORD_RULES.filter((rule) => !rule.check);

/** Those that judge what a template prints, whatever the tokens are. */
const ON_PRINTING: Rule[] = [
  templateSyntax,
  templateVariable,
  templateRaises,
  messageLost,
  strayWhitespace,
  strayReplyOpener,
  missingReplyOpener,
  promptMismatch,
];

/** Those that can judge a GGUF file alone. The others are about files that it does not hold. */
export const GGUF_RULES: Rule[] = [
  ...ON_PRINTING,
  templateToken,
  brokenWeights,
  exportNeverStops,
  exportRetokenized,
  exportTemplate,
];

/** Those that can judge a template alone. */
export const TEMPLATE_RULES: Rule[] = [
  ...ON_PRINTING,
  replyMask,
  interruptedEdit,
  mergeConflict,
  encoding,
  lfsPointer,
  pastedPage,
  tooLarge,
  unreadableFile,
];

/** Causes come before their effects: `fix` works through them in this order. */
export const RULE_GROUPS: Record<string, Rule[]> = {
  'Half an edit': [interruptedEdit],
  'One file': [
    mergeConflict,
    jsonSyntax,
    encoding,
    lfsPointer,
    pastedPage,
    tooLarge,
    unreadableFile,
    cutOffVocabulary,
    invalidValue,
    unknownKey,
    duplicateToken,
    duplicateId,
    idGap,
    mistypedPlaceholder,
    placeholderNumbering,
    unmatchableMarker,
  ],
  'The folder': [
    idConflict,
    idShift,
    flagConflict,
    roleConflict,
    undefinedToken,
    configIdMismatch,
    beyondVocabSize,
    postProcessorId,
    brokenMerge,
    missingUnk,
    versionSkew,
    padIsEos,
    savedTruncation,
    unsavableConfig,
  ],
  Texts: [caseMismatch, classMismatch, garbledText, noLengthLimit],
  Chats: [
    templateSyntax,
    templateVariable,
    templateRaises,
    templateToken,
    templateConflict,
    messageLost,
    strayWhitespace,
    strayReplyOpener,
    missingReplyOpener,
    promptMismatch,
    replyMask,
    missingStopToken,
    markerEatsSpace,
    markerNotSpecial,
    doubleBos,
    missingBos,
  ],
  'The model': [
    brokenWeights,
    embeddingSize,
    tiedHead,
    untrainedToken,
    missingVocabulary,
    missingClass,
    mediaToken,
    processorTemplate,
  ],
  Exports: [exportFails, exportToken, exportTemplate, exportNeverStops, exportRetokenized, exportHidesToken],
  'Training rows': RECORD_ONLY_RULES,
  'Several folders': [oddCheckpoint, unusedIgnore],
};

export const RULES: Rule[] = Object.values(RULE_GROUPS).flat();

export const RULE_NAMES: string[] = RULES.map(({ name }) => name);
