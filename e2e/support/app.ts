import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { _electron, expect } from '@playwright/test';
import { startUnmodifiedServer } from '../../src-main/client/testing/unmodifiedServer';
import { ELECTRON } from './cli';
import { test as base } from './display';

const AXE = readFileSync('node_modules/axe-core/axe.min.js', 'utf8');
/**
 * Without a GPU, a spinner takes the processor from the work that it waits for. And on a slow
 * machine a dialog can begin to grow between the press and the release of a click.
 */
const NO_MOTION = `
  *, ::before, ::after { animation: none !important; transition: none !important }
  .bp6-dialog, .bp6-drawer { transform: none !important }`;

/** The running app. The native dialogs are the only part that tests stand in for. */
class RunningApp {
  constructor(electron, page) {
    this.electron = electron;
    this.page = page;
  }

  button(name, within = this.page) {
    return within.getByRole('button', { name, exact: true });
  }

  /** Types into fields by their labels. */
  async fill(values, within = this.page) {
    for (const [label, value] of Object.entries(values)) {
      await within.getByLabel(label, { exact: true }).fill(value);
    }
  }

  /** Picks an item from the menu behind a button of the header. */
  async choose(button, item) {
    await this.page.getByRole('banner').getByRole('button', { name: button }).click();
    await this.page.getByRole('menuitem', { name: item }).click();
    await expect(this.page.getByRole('menuitem')).toHaveCount(0);
  }

  /** Goes to a route, such as `/dataMonitor/error/log?q=x`. */
  goto(path) {
    return this.page.evaluate((hash) => (location.hash = hash), path);
  }

  /** A call of the bridge, for arranging a test. Throws on a failure. */
  async call(name, input = null) {
    const result = await this.page.evaluate((args) => window.arena.call(...args), [name, input]);
    if (!result.ok) throw new Error(`${name}: ${JSON.stringify(result.failure)}`);
    return result.value;
  }

  async enterLab() {
    await this.page.getByRole('button', { name: 'Enter the lab' }).click();
    await expect(this.page.getByRole('navigation', { name: 'Main' })).toBeVisible();
  }

  /** Signs in to a server that the test started. Returns the profile's id. */
  async connect(url, key, name = 'Test server') {
    const profile = { id: null, name, url, caFileId: null, useSystemProxy: false };
    const profileId = await this.call('profiles.save', profile);
    await this.call('session.signIn', { profileId, signIn: { by: 'apiKey', key } });
    await this.goto('/');
    await expect(this.page.getByRole('navigation', { name: 'Main' })).toBeVisible();
    return profileId;
  }

  /** `{ advance: seconds }` or `{ set: unixSeconds }`. Returns once the app has noticed. */
  async moveLabClock(change) {
    const { lab } = await this.call('app.state');
    const answer = await fetch(`${lab.url}/lab/clock`, {
      method: 'POST',
      body: JSON.stringify(change),
    });
    expect((await answer.json()).code).toBe(0);
    await this.call('account.profile');
  }

  /** Answers the save dialog with a path, or cancels it with null. */
  saveTo(path) {
    return this.electron.evaluate(({ dialog }, filePath) => {
      dialog.showSaveDialog = async (_window, options) => {
        globalThis.lastSaveOptions = options;
        return { canceled: filePath === null, filePath: filePath ?? '' };
      };
    }, path);
  }

  suggestedPath() {
    return this.electron.evaluate(() => globalThis.lastSaveOptions.defaultPath);
  }

  /** Answers the open dialog. */
  pick(...paths) {
    return this.electron.evaluate(({ dialog }, filePaths) => {
      dialog.showOpenDialog = async () => ({ canceled: filePaths.length === 0, filePaths });
    }, paths);
  }

  /** Clicks an item of the native menu by its id. */
  menu(id) {
    return this.electron.evaluate(
      ({ Menu }, item) => Menu.getApplicationMenu().getMenuItemById(item).click(),
      id,
    );
  }

  /** Opens files by the menu, and waits for their summary. */
  async openArchive(...paths) {
    const before = (await this.call('app.state')).archive?.openedAt;
    await this.pick(...paths);
    await this.menu('openFiles');
    await expect
      .poll(async () => (await this.call('app.state')).archive?.openedAt)
      .not.toBe(before);
    await expect(this.page.locator('.archive-figures')).toBeVisible();
  }

  clipboard() {
    return this.electron.evaluate(({ clipboard }) => clipboard.readText());
  }

  /**
   * Checks what is on screen with axe, in English on the light theme and in Chinese on the dark
   * one. With ARENA_SCREENSHOTS set to a folder, it also saves all four combinations there.
   */
  async checkScreen(name) {
    const folder = process.env.ARENA_SCREENSHOTS;
    const { preferences } = await this.call('app.state');
    const looks = [
      ['en', 'light'],
      ['zh', 'dark'],
      ...(folder
        ? [
            ['en', 'dark'],
            ['zh', 'light'],
          ]
        : []),
    ];
    for (const [language, theme] of looks) {
      await this.#look({ language, theme });
      if (folder)
        await this.page.screenshot({ path: join(folder, `${name}-${language}-${theme}.png`) });
      expect(await this.#seriousFindings(), `${name} in ${language}, ${theme}`).toEqual([]);
    }
    await this.#look(preferences);
  }

  async #look({ language, theme }) {
    await this.call('app.setPreferences', { language, theme });
    await expect(this.page.locator('html')).toHaveAttribute('lang', new RegExp(`^${language}`));
    // Colours are measured once the next frames are drawn and every fade has ended.
    await this.page.evaluate(
      () => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))),
    );
    await this.page.waitForFunction(() =>
      document
        .getAnimations()
        .every(
          ({ playState, effect }) =>
            playState !== 'running' || effect.getTiming().iterations === Infinity,
        ),
    );
  }

  async #seriousFindings() {
    if (!(await this.page.evaluate(() => 'axe' in window))) await this.page.evaluate(AXE);
    // A toast may begin to fade while it is measured.
    const { violations } = await this.page.evaluate(() =>
      window.axe.run(
        { exclude: ['.bp6-toast-container'] },
        { preload: false, resultTypes: ['violations'] },
      ),
    );
    return violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) =>
        nodes.map(({ html, failureSummary }) => `${id}: ${html.slice(0, 200)} ${failureSummary}`),
      );
  }

  /** Answers the native questions with this button from now on. `questions` lists them. */
  answerWith(button) {
    return this.electron.evaluate(({ dialog }, label) => {
      dialog.showMessageBox = async (_window, options) => {
        (globalThis.questions ??= []).push(options);
        return { response: options.buttons.indexOf(label) };
      };
    }, button);
  }

  questions() {
    return this.electron.evaluate(() => globalThis.questions ?? []);
  }

  close() {
    return quit(this.electron);
  }
}

/** Agrees to stop any active fault. The app may be gone already. */
async function quit(electron) {
  await electron
    .evaluate(({ dialog }) => void (dialog.showMessageBox = async () => ({ response: 0 })))
    .catch(() => undefined);
  await electron.close();
}

export const test = base.extend({
  /** A folder of the test's own. The app keeps its data in `home` below it. */
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  scratch: async ({}, use) => {
    const folder = mkdtempSync(join(tmpdir(), 'arena-e2e-'));
    mkdirSync(join(folder, 'home'));
    await use(folder);
    rmSync(folder, { recursive: true, force: true });
  },

  /**
   * Starts the app at 1280×720, or the `packaged` program. The test fails on a console error, and
   * so on a missing text.
   */
  launch: async ({ scratch }, use) => {
    const started = [];
    const errors = [];
    await use(async ({ files = [], env = {}, zone = 'UTC', packaged, cwd } = {}) => {
      const electron = await _electron.launch({
        executablePath: packaged ?? ELECTRON,
        cwd: packaged ? scratch : cwd,
        // A virtual display has no GPU, and emulating one costs more than the tests themselves.
        args: [...(packaged ? [] : [process.cwd()]), '--disable-gpu', ...files],
        env: {
          ...process.env,
          ARENA_HOME: join(scratch, 'home'),
          ARENA_LAB_CLOCK_CONTROL: '1',
          TZ: zone,
          ...env,
        },
      });
      started.push(electron);
      const page = await electron.firstWindow();
      page.setDefaultTimeout(30_000);
      page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
      page.on('pageerror', (error) => errors.push(error.stack));
      await page.locator('.shell').waitFor();
      await page.addStyleTag({ content: NO_MOTION });
      await page.setViewportSize({ width: 1280, height: 720 });
      return new RunningApp(electron, page);
    });
    await Promise.all(started.map(quit));
    expect(errors).toEqual([]);
  },

  /** Starts an imitation of AIOpsArena, which closes with the test. */
  // oxlint-disable-next-line no-empty-pattern -- as above
  serve: async ({}, use) => {
    const servers = [];
    await use(async (options) => {
      servers.push(await startUnmodifiedServer(options));
      return servers.at(-1);
    });
    await Promise.all(servers.map((server) => server.close()));
  },

  /** The app at its first launch. */
  app: async ({ launch }, use) => use(await launch()),
});

export { expect };
