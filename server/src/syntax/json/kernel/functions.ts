// The kernel's functions for its callers. This folder is also compiled to WebAssembly: see docs/architecture.md.
export { decodeFrom } from './strings';
export { find, intern } from './symbols';
export { readEntries } from './tables';
