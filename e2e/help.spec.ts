import { readFileSync, statSync, writeFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import packageJson from '../package.json' with { type: 'json' };
import { expect, test } from './support/app';

test('About, the log file, and the screen after a crash', async ({ launch, scratch }) => {
  const logFile = join(scratch, 'home/logs/arena.log');
  mkdirSync(join(scratch, 'home/logs'));
  writeFileSync(logFile, 'x'.repeat(1_100_000));
  // The log is written wherever the app is started, also outside any project.
  const app = await launch({ cwd: scratch });
  const { electron } = app;
  const logged = () => readFileSync(logFile, 'utf8');

  await test.step('About names the versions, and copies them', async () => {
    await electron.evaluate(({ dialog }) => {
      dialog.showMessageBox = async (options) => {
        globalThis.shownAbout = options;
        return { response: options.buttons.indexOf('Copy') };
      };
    });
    await app.menu('about');
    await expect.poll(() => app.clipboard()).toMatch(/\nElectron \d+\.\d+.*\nChromium \d+/);
    expect(await electron.evaluate(() => globalThis.shownAbout)).toMatchObject({
      message: `Arena Workstation ${packageJson.version}`,
      detail: expect.stringContaining('MIT'),
    });
  });

  await test.step('a full log is set aside, and a failed sign-in leaves no secret in it', async () => {
    expect(statSync(join(scratch, 'home/logs/arena.old.log')).size).toBe(1_100_000);
    expect(logged()).toContain('Started: Arena Workstation');
    await app.enterLab();
    const { lab } = await app.call('app.state');
    const key = 'ab'.repeat(20);
    await expect(app.connect(lab.url, key)).rejects.toThrow('session.signIn');
    expect(logged()).toMatch(/\[warn] +session\.signIn: /);
    expect(logged()).not.toContain(key);

    await electron.evaluate(({ shell }) => {
      shell.openPath = async (path) => ((globalThis.openedPath = path), '');
    });
    await app.menu('openLogs');
    await expect.poll(() => electron.evaluate(() => globalThis.openedPath)).toBe(logFile);
  });

  await test.step('a window whose process dies comes back to its screen', async () => {
    await app.goto('/archives');
    await expect(app.page.getByRole('button', { name: /Open/ }).first()).toBeVisible();
    // Playwright loses a page with its process, so main does the looking from here on.
    const inPage = (script) =>
      electron.evaluate(({ BrowserWindow }, code) => {
        const { webContents } = BrowserWindow.getAllWindows()[0];
        const isReady = !webContents.isCrashed() && !webContents.isLoading();
        return isReady ? webContents.executeJavaScript(code) : '';
      }, script);
    await electron.evaluate(({ BrowserWindow }) =>
      process.kill(BrowserWindow.getAllWindows()[0].webContents.getOSProcessId(), 'SIGKILL'),
    );
    await expect.poll(logged).toContain("The window's process ended: killed");
    await expect.poll(() => inPage('document.body.innerText')).toContain('stopped working');
    await inPage('setTimeout(() => document.querySelector("button").click())');
    await expect.poll(() => inPage('document.body.innerText')).toContain('Fault injection');
    expect(await inPage('location.hash')).toBe('#/archives');
  });
});
