// Runs inside VS Code's extension host, on the folders that run.mjs wrote.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { setTimeout: sleep } = require('node:timers/promises');
const vscode = require('vscode');

const { executeCommand } = vscode.commands;
const TABLES = ['tokenizer.json', 'tokenizer_config.json', 'added_tokens.json'];

const uriOf = (name) => vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, name);
const onDisk = (name) => fs.readFileSync(uriOf(name).fsPath, 'utf8');
const inBuffer = async (name) => (await vscode.workspace.openTextDocument(uriOf(name))).getText();
const buffers = (folder, names = TABLES) => Promise.all(names.map((name) => inBuffer(`${folder}/${name}`)));
const rulesIn = (name) =>
  vscode.languages
    .getDiagnostics(uriOf(name))
    .filter(({ source }) => source === 'tokenizer-lens')
    .map(({ code }) => code.value);
const show = (name) => vscode.window.showTextDocument(uriOf(name), { preview: false });

function rangeOf({ document }, needle) {
  const offset = document.getText().indexOf(needle);
  assert.ok(offset >= 0, `${needle} is not in the document`);
  return new vscode.Range(document.positionAt(offset), document.positionAt(offset + needle.length));
}

/** Repeats `check` until it no longer throws. */
async function eventually(check) {
  for (const deadline = Date.now() + 20_000; ; await sleep(50)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

const actionAt = (editor, range, title) =>
  eventually(async () => {
    const actions = await executeCommand('vscode.executeCodeActionProvider', editor.document.uri, range);
    return (
      actions.find((action) => title.test(action.title)) ??
      assert.fail(`no ${title} among ${actions.map((action) => action.title)}`)
    );
  });

const perform = ({ command }) => executeCommand(command.command, ...command.arguments);

const TESTS = {
  async 'a diagnostic appears and clears while typing'() {
    const editor = await show('typing/added_tokens.json');
    assert.equal(editor.document.languageId, 'tokenizer-json');
    const digit = rangeOf(editor, '3|>');
    await editor.edit((edit) => edit.replace(digit, '2|>'));
    await eventually(() => assert.deepEqual(rulesIn('typing/added_tokens.json'), ['duplicate-token']));
    await editor.edit((edit) => edit.replace(digit, '3|>'));
    await eventually(() => assert.deepEqual(rulesIn('typing/added_tokens.json'), []));
  },

  async 'a hover tells the ID and the flags, in the model config too'() {
    for (const [name, needle] of [
      ['hover/special_tokens_map.json', '<|im_end|>'],
      ['hover/generation_config.json', '264'],
    ]) {
      const editor = await show(name);
      await eventually(async () => {
        const hovers = await executeCommand(
          'vscode.executeHoverProvider',
          editor.document.uri,
          rangeOf(editor, needle).start,
        );
        assert.match(
          hovers.flatMap(({ contents }) => contents.map(({ value }) => value)).join(),
          /<\|im_end\|>.*ID 264[^]*\*\*`special`/,
        );
      });
    }
  },

  async 'a renumbering changes every file, and one undo takes it back'() {
    const editor = await show('renumber/tokenizer_config.json');
    const before = await buffers('renumber');
    await perform(await actionAt(editor, rangeOf(editor, 'reserved_20'), /^Renumber placeholders/));
    assert.deepEqual(
      await buffers('renumber'),
      before.map((text) => text.replace('reserved_20', 'reserved_2')),
    );
    await executeCommand('undo');
    await eventually(async () => assert.deepEqual(await buffers('renumber'), before));
    await editor.document.save();
    await eventually(() =>
      assert.deepEqual(
        TABLES.map((name) => onDisk(`renumber/${name}`)),
        before,
      ),
    );
  },

  async 'an action for an older version is not applied'() {
    const editor = await show('renumber/tokenizer_config.json');
    const action = await actionAt(editor, rangeOf(editor, 'reserved_20'), /^Renumber placeholders/);
    await editor.edit((edit) => edit.insert(new vscode.Position(1, 0), '\n'));
    await perform(action);
    assert.match(editor.document.getText(), /reserved_20/);
  },

  async 'a placeholder is claimed, and all files are saved at once'() {
    const editor = await show('claim/added_tokens.json');
    const { command } = await actionAt(editor, rangeOf(editor, 'reserved_1'), /^Claim/);
    await executeCommand(command.command, { ...command.arguments[0], name: '<|tool|>' });
    assert.equal(JSON.parse(editor.document.getText())['<|tool|>'], 267);
    await eventually(() => TABLES.forEach((name) => assert.match(onDisk(`claim/${name}`), /<\|tool\|>/)));
  },

  async 'a rename reaches unopened files, and one undo takes it back'() {
    const names = [...TABLES, 'special_tokens_map.json', 'chat_template.jinja'];
    const before = names.map((name) => onDisk(`rename/${name}`));
    const editor = await show('rename/special_tokens_map.json');
    const edit = await executeCommand(
      'vscode.executeDocumentRenameProvider',
      editor.document.uri,
      rangeOf(editor, 'im_end').start,
      '<|eot|>',
    );
    assert.ok(await vscode.workspace.applyEdit(edit));
    assert.deepEqual(
      await buffers('rename', names),
      before.map((text) => text.replaceAll('<|im_end|>', '<|eot|>')),
    );
    await show('rename/special_tokens_map.json');
    await executeCommand('undo');
    await eventually(async () => assert.deepEqual(await buffers('rename', names), before));
  },

  async 'an unsaved edit is underlined where it was typed, until a sibling changes on disk'() {
    const conflicts = () => rulesIn('siblings/tokenizer_config.json').includes('role-conflict');
    const editor = await show('siblings/tokenizer_config.json');
    await editor.edit((edit) => edit.replace(rangeOf(editor, '"eos_token": "<|im_end|>"'), '"eos_token": "<|note|>"'));
    await eventually(() => assert.ok(conflicts()));
    fs.rmSync(uriOf('siblings/special_tokens_map.json').fsPath);
    await eventually(() => assert.ok(!conflicts()));
  },

  async 'formatting and the outline are ours'() {
    const { document } = await show('structure/tokenizer_config.json');
    const value = JSON.parse(document.getText());
    await eventually(async () => {
      await executeCommand('editor.action.formatDocument');
      assert.equal(document.getText(), JSON.stringify(value, null, 2));
    });
    const [table] = await executeCommand('vscode.executeDocumentSymbolProvider', document.uri);
    assert.deepEqual(table.children.map(({ name }) => name).slice(-2), ['<|reserved_{n}|>', '<|note|>']);
  },

  async 'a finding is ignored through a new configuration file'() {
    const editor = await show('ignore/tokenizer_config.json');
    const range = rangeOf(editor, '"pad_token": "<|im_end|>"');
    await perform(await actionAt(editor, range, /^Ignore pad-is-eos/));
    await eventually(() =>
      assert.deepEqual(JSON.parse(onDisk('ignore/.tokenizer-lens.json')).ignore, [
        { rule: 'pad-is-eos', token: '<|im_end|>', file: 'tokenizer_config.json' },
      ]),
    );
    await eventually(() => assert.deepEqual(rulesIn('ignore/tokenizer_config.json'), []));
  },

  async 'a byte-order mark that the editor hides is found, and stays gone after the fix and a save'() {
    const editor = await show('mark/added_tokens.json');
    await eventually(() => assert.deepEqual(rulesIn('mark/added_tokens.json'), ['encoding']));
    await perform(await actionAt(editor, new vscode.Range(0, 0, 0, 0), /^Remove the byte-order mark/));
    await eventually(() =>
      assert.deepEqual([rulesIn('mark/added_tokens.json'), editor.document.encoding], [[], 'utf8']),
    );
    await editor.edit((edit) => edit.insert(new vscode.Position(1, 0), '\n'));
    await editor.document.save();
    assert.match(onDisk('mark/added_tokens.json'), /^\{\n\n/);
  },

  async 'a config.json with no tokenizer beside it is left alone'() {
    const editor = await show('unrelated/config.json');
    assert.deepEqual(
      await executeCommand('vscode.executeHoverProvider', editor.document.uri, rangeOf(editor, 'eos').start),
      [],
    );
    assert.deepEqual([editor.document.languageId, rulesIn('unrelated/config.json')], ['json', []]);
  },
};

exports.run = async () => {
  let failed = 0;
  for (const [name, test] of Object.entries(TESTS)) {
    await test().then(
      () => console.log(`ok   ${name}`),
      (error) => console.log(`FAIL ${name}\n${error.stack}`, ++failed && ''),
    );
  }
  console.log(`${Object.keys(TESTS).length - failed} passed, ${failed} failed`);
  assert.equal(failed, 0);
};
