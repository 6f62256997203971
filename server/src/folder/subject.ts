/** What is checked: a model's folder, or one file that stands for itself. `engine/subjects.ts` says what follows. */
export type Subject = { kind: 'folder' } | { kind: 'gguf' | 'template'; file: string };

export const A_FOLDER: Subject = { kind: 'folder' };
