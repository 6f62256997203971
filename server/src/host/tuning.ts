import v8 from 'node:v8';

/**
 * Node 20 optimizes every function that runs once for each added token. Those loops are over before that is done, and
 * the compiler's threads take the core from the main one. Later Nodes have a middle tier, and gain nothing.
 * Call it once all is imported: after it, V8 refuses the bytecode of Node's own modules.
 */
export function tuneForOnePass(): void {
  if (!process.versions.v8.startsWith('11.3.')) return;
  v8.setFlagsFromString('--interrupt-budget=400000 --always-sparkplug --semi-space-growth-factor=16');
}
