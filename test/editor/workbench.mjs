// A real VS Code workbench: code-server on loopback, shown in headless Chromium.
import { execFileSync, spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { chromium } from 'playwright-core';
import { scratchFolder, writeFolder } from '../support/fixtures.mjs';
import { program } from '../support/programs.mjs';

const SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.editorLargeFileConfirmation': 1024,
  'workbench.colorTheme': 'Dark Modern',
  'chat.disableAIFeatures': true,
  'files.autoSave': 'off',
  'json.schemaDownload.enable': false,
  'telemetry.telemetryLevel': 'off',
  'security.workspace.trust.startupPrompt': 'never',
  'security.workspace.trust.banner': 'never',
};

const BROWSER_FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

const onPath = (...names) =>
  process.env.PATH.split(path.delimiter)
    .flatMap((folder) => names.map((name) => path.join(folder, name)))
    .find(fs.existsSync);

function findChromium() {
  const found = process.env.TOKENIZER_LENS_CHROMIUM ?? onPath('chromium', 'chromium-browser', 'google-chrome');
  if (!found) throw new Error('Chromium is not on the PATH. Install it, or set TOKENIZER_LENS_CHROMIUM.');
  return found;
}

/** VS Code marks each stage of its start in the browser's timeline, which the test's clock leaves empty. */
function keepStartupMarks() {
  const marks = [];
  globalThis.MonacoPerformanceMarks = {
    mark: (name) => marks.push({ name, startTime: performance.now() }),
    getMarks: () => marks,
    clearMarks() {},
  };
}

export const packedExtension = () =>
  path.resolve(
    fs
      .readdirSync('.')
      .filter((name) => name.endsWith('.vsix'))
      .sort((a, b) => fs.statSync(b).mtimeMs - fs.statSync(a).mtimeMs)[0],
  );

/** Starts an editor with an empty profile. With `restricted`, its folders are not trusted. */
export async function startWorkbench({
  realClock = false,
  vsix,
  restricted = false,
  settings = {},
  viewport = { width: 1400, height: 860 },
  deviceScaleFactor,
} = {}) {
  const home = writeFolder({ 'data/User/settings.json': { ...SETTINGS, ...settings } }, scratchFolder('profile'));
  const command = program('CODE_SERVER');
  // Its wrapper takes `node` from the PATH. VS Code passes Node's flags on to the extension host, but not NODE_OPTIONS.
  const node = `#!/bin/sh\nexec "${path.dirname(command)}/node" --require "${path.resolve('test/editor/on-electron.cjs')}" "$@"\n`;
  fs.writeFileSync(path.join(home, 'node'), node, { mode: 0o755 });
  const env = {
    ...process.env,
    PATH: home + path.delimiter + process.env.PATH,
    TOKENIZER_LENS_ELECTRON: program('ELECTRON'),
    EXTENSIONS_GALLERY: '{}',
    XDG_CONFIG_HOME: home,
    XDG_DATA_HOME: home,
  };
  const profile = ['--user-data-dir', path.join(home, 'data'), '--extensions-dir', path.join(home, 'extensions')];
  if (vsix) execFileSync(command, [...profile, '--install-extension', vsix], { env });

  const browser = await chromium.launch({ executablePath: findChromium(), args: BROWSER_FLAGS });
  const offline = [
    '--bind-addr',
    '127.0.0.1:0',
    '--auth',
    'none',
    '--disable-telemetry',
    '--disable-update-check',
    '--disable-proxy',
  ];
  const server = spawn(command, [...profile, ...offline, ...(restricted ? [] : ['--disable-workspace-trust'])], {
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const host = await new Promise((resolve, reject) => {
    createInterface(server.stdout).on(
      'line',
      (line) => /listening on http:\/\/([\d.:]+)/.test(line) && resolve(/[\d.]+:\d+(?=\/)/.exec(line)[0]),
    );
    server.on('error', reject).on('exit', () => reject(new Error('code-server ended before it listened.')));
  });
  const page = await browser.newPage({ viewport, deviceScaleFactor });
  if (!realClock) {
    // It runs as the real one does, but a test can let VS Code's own delays pass at once.
    await page.clock.install();
    await page.addInitScript(keepStartupMarks);
  }
  return {
    page,
    host,
    home,
    /** The running language servers of this editor, each with its process ID and its command line. */
    servers: () =>
      execFileSync('ps', ['-ww', '-eo', 'pid=,args='], { encoding: 'utf8' })
        .split('\n')
        .filter((line) => line.includes(home) && line.includes('cli.js lsp'))
        .map((line) => ({ pid: parseInt(line), line })),
    open: (query) => page.goto(`http://${host}/?${new URLSearchParams(query)}`),
    async stop() {
      await browser.close();
      process.kill(-server.pid);
    },
  };
}
