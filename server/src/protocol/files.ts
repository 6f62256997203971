export {
  BARE_VOCABULARIES,
  CONFIGURATION_FILE,
  FILE,
  globsOf,
  isDataFile,
  isModelFolder,
  isTokenizerFile,
  isGguf,
  standsForFolder,
} from '../formats/file-kinds';
export { locate } from '../host/paths';
export { copyDuringSave } from '../host/editor-storage';
