export { CONFIGURATION_FILE, globsOf, isTokenizerFile } from '../formats/file-kinds';
