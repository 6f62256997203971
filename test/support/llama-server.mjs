// A real llama-server, on loopback.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { pythonFor } from '../../scripts/pythons.mjs';

const FLAGS = '--host 127.0.0.1 --port 0 --offline --no-ui --no-warmup -c 2048 -t 1 -np 1 --fit off'.split(' ');

/** What `use` makes of the running server, or `{ refused }` with its complaints if it does not start. */
export async function withServer(file, use = () => ({}), flags = []) {
  const program = path.join(path.dirname(pythonFor('gguf')), 'llama-server');
  const server = spawn(program, ['-m', file, ...FLAGS, ...flags], { stdio: ['ignore', 'ignore', 'pipe'] });
  const ended = once(server, 'close');
  const log = [];
  try {
    for await (const line of createInterface(server.stderr)) {
      log.push(line);
      const [, address] = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(line) ?? [];
      const post = async (route, body) =>
        (await fetch(`${address}/${route}`, { method: 'POST', body: JSON.stringify(body) })).json();
      if (address) return await use(post);
    }
    return { refused: log.filter((line) => /error|fail|assert/i.test(line)).join('\n') };
  } finally {
    server.kill('SIGKILL');
    await ended;
  }
}

/** The text and the IDs that the model gets for a chat. */
export const servedPrompt = (file, messages, flags) =>
  withServer(
    file,
    async (post) => {
      const { prompt, error } = await post('apply-template', { messages });
      return error
        ? { error }
        : { prompt, ids: (await post('tokenize', { content: prompt, add_special: true })).tokens };
    },
    flags,
  );
