import path from 'node:path';

const FOCUS_SETTLED_MS = 500;
/** 250 ms after the cursor moves or findings arrive, VS Code asks for code actions, and drops a request that is under way. */
const LIGHTBULB_SETTLED_MS = 1500;

/** What a user does in the workbench, by keyboard and mouse. */
export class User {
  constructor(page) {
    this.page = page;
    this.keyboard = page.keyboard;
    this.quickInput = page.locator('.quick-input-widget .quick-input-box input');
    this.inspector = page.frameLocator('iframe.webview').frameLocator('#active-frame');
  }

  /** VS Code focuses a webview in several late steps, and the last would close a palette that has opened meanwhile. */
  async #leaveWebview() {
    const statusBar = this.page.locator('.statusbar');
    await statusBar.waitFor();
    if ((await this.page.evaluate('document.activeElement.tagName')) !== 'IFRAME') return;
    await this.page.clock.runFor(FOCUS_SETTLED_MS);
    await this.inspector.locator('body').first().waitFor({ state: 'attached' });
    await statusBar.focus();
  }

  async #quickOpen(text, choice) {
    await this.#leaveWebview();
    await this.keyboard.press('F1');
    await this.quickInput.fill(text);
    await this.pick(choice);
  }

  pick(label) {
    return this.page.locator('.quick-input-list .monaco-list-row', { hasText: label }).first().click();
  }

  command(title) {
    return this.#quickOpen(`>${title}`, title);
  }

  /** A tab turns active before its editor takes the keyboard, and keys in between are lost. */
  async openFile(file) {
    await this.#quickOpen(file, path.basename(file));
    await this.page
      .locator(`.monaco-editor.focused[data-uri$="${file.split('/').map(encodeURIComponent).join('/')}"]`)
      .waitFor();
  }

  /** Puts the cursor `shift` characters into the first `needle` of `text`, the active file's content. */
  async goTo(text, needle, shift = 1) {
    const lines = text.slice(0, text.indexOf(needle) + shift).split('\n');
    const [line, column] = [lines.length, lines.at(-1).length + 1];
    await this.#quickOpen(`:${line}:${column}`, `line ${line}`);
    await this.page.locator('.statusbar-item', { hasText: `Ln ${line}, Col ${column}` }).waitFor();
    await this.page.locator('.monaco-editor.focused').waitFor();
  }

  async hover(text) {
    await this.command('Show or Focus Hover');
    await this.page.locator('.monaco-editor .monaco-hover:not(.hidden)', { hasText: text }).waitFor();
  }

  /** VS Code adds its own code actions seconds after a window opens, and drops a request that is under way when it does. */
  #startupEnded() {
    return this.page.waitForFunction(() =>
      globalThis.MonacoPerformanceMarks.getMarks().some(
        ({ name }) => name === 'code/didCreateWorkbenchContributions/4',
      ),
    );
  }

  /** Takes a code action, and returns the titles of all that were listed. */
  async quickFix(title) {
    const row = this.page.locator('.action-widget .monaco-list-row.action', { hasText: title }).first();
    await this.#startupEnded();
    await this.page.clock.runFor(LIGHTBULB_SETTLED_MS);
    await this.keyboard.press('Control+.');
    await row.waitFor();
    const titles = await this.page.locator('.action-widget .monaco-list-row.action .title').allInnerTexts();
    const { x, y } = await row.boundingBox();
    await this.page.mouse.move(x + 40, y + 8);
    await this.page.mouse.click(x + 42, y + 10);
    return titles;
  }

  /** `prompt` tells the box that asks from the palette that it replaces. */
  async answer(text, prompt) {
    await this.page.locator('.quick-input-widget', { hasText: prompt }).waitFor();
    await this.quickInput.fill(text);
    await this.keyboard.press('Enter');
  }

  save() {
    return this.keyboard.press('Control+s');
  }

  undo() {
    return this.keyboard.press('Control+z');
  }

  async rename(name, key = 'Enter') {
    await this.keyboard.press('F2');
    await this.page.locator('.rename-box input').fill(name);
    await this.keyboard.press(key);
  }

  async closeOthersWithoutSaving() {
    const others = this.page.locator('.tab:not(.active)');
    const dontSave = this.page.getByRole('button', { name: "Don't Save" });
    await this.command('View: Close Other Editors in Group');
    await dontSave
      .or(this.page.locator('.tabs-container', { hasNot: others }))
      .first()
      .waitFor();
    if (await dontSave.isVisible()) await dontSave.click();
    await others.first().waitFor({ state: 'detached' });
  }

  async reload() {
    await Promise.all([this.page.waitForEvent('load'), this.command('Developer: Reload Window')]);
    await this.statusItem().waitFor();
  }

  async problemCount() {
    const counts = await this.page.locator('[id="status.problems"]').innerText();
    const [errors, warnings] = counts.match(/\d+/g).map(Number);
    return errors + warnings;
  }

  refusal() {
    return this.notification(/Refused|changed|cannot/);
  }

  notification(text) {
    return this.page.locator('.notification-toast', { hasText: text });
  }

  statusItem() {
    return this.page.locator('.statusbar-item', { hasText: /tokens, \d+ free/ });
  }
}
