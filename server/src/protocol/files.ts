export {
  BARE_VOCABULARIES,
  CONFIGURATION_FILE,
  FILE,
  globsOf,
  isDataFile,
  isGguf,
  isJinja,
  isModelFolder,
  isTokenizerFile,
  readsChat,
  standsForFolder,
} from '../formats/file-kinds';
export { copyDuringSave, hashOf } from '../host/editor-storage';
export { locate } from '../host/paths';
