import { beyondVocabSize } from './beyond-vocab-size';
import { brokenMerge } from './broken-merge';
import { configIdMismatch } from './config-id-mismatch';
import { doubleBos } from './double-bos';
import { duplicateId } from './duplicate-id';
import { duplicateToken } from './duplicate-token';
import { encoding } from './encoding';
import { flagConflict } from './flag-conflict';
import { idConflict } from './id-conflict';
import { idGap } from './id-gap';
import { idShift } from './id-shift';
import { invalidValue } from './invalid-value';
import { jsonSyntax } from './json-syntax';
import { lfsPointer } from './lfs-pointer';
import { markerEatsSpace } from './marker-eats-space';
import { markerNotSpecial } from './marker-not-special';
import { missingStopToken } from './missing-stop-token';
import { missingUnk } from './missing-unk';
import { mistypedPlaceholder } from './mistyped-placeholder';
import { oddCheckpoint } from './odd-checkpoint';
import { padIsEos } from './pad-is-eos';
import { pastedPage } from './pasted-page';
import { placeholderNumbering } from './placeholder-numbering';
import { postProcessorId } from './post-processor-id';
import { roleConflict } from './role-conflict';
import type { Rule } from './rule';
import { savedTruncation } from './saved-truncation';
import { templateConflict } from './template-conflict';
import { templateSyntax } from './template-syntax';
import { templateToken } from './template-token';
import { tooLarge } from './too-large';
import { classMismatch } from './transformers/class-mismatch';
import { versionSkew } from './transformers/version-skew';
import { undefinedToken } from './undefined-token';
import { unknownKey } from './unknown-key';
import { unmatchableMarker } from './unmatchable-marker';
import { unreadableFile } from './unreadable-file';
import { unusedIgnore } from './unused-ignore';

/** Causes come before their effects: `fix` works through them in this order. */
export const RULE_GROUPS: Record<string, Rule[]> = {
  'One file': [
    jsonSyntax,
    encoding,
    lfsPointer,
    pastedPage,
    tooLarge,
    unreadableFile,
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
    classMismatch,
    versionSkew,
    padIsEos,
    savedTruncation,
  ],
  Templates: [
    templateSyntax,
    templateToken,
    templateConflict,
    missingStopToken,
    markerEatsSpace,
    markerNotSpecial,
    doubleBos,
  ],
  'Several folders': [oddCheckpoint, unusedIgnore],
};

export const RULES: Rule[] = Object.values(RULE_GROUPS).flat();

export const RULE_NAMES: string[] = RULES.map(({ name }) => name);
