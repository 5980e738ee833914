import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeZip } from '../../src-main/platform/testing/zips';
import { expect } from './app';

/** A blind detector that prints three lines and then waits to be ended. */
export const WAITING_PACKAGE = {
  'config.yaml': 'blind: true',
  'algorithm_app/algorithm.py': `import time
class Algorithm:
    def __init__(self, user): pass
    def run(self):
        print("one\\n<b>two</b>\\n开始")
        time.sleep(600)`,
};

export async function writeZip(folder, name, files) {
  const path = join(folder, name);
  writeFileSync(path, await makeZip(files));
  return path;
}

/** The environment of a machine that has Python and nothing else. */
export function withoutBubblewrap(folder) {
  const bin = join(folder, 'bin');
  mkdirSync(bin);
  const python = execFileSync('python3', ['-c', 'import sys; print(sys.executable)']);
  symlinkSync(String(python).trim(), join(bin, 'python3'));
  return { PATH: bin };
}

/** The parts of the three screens, and short ways through their dialogs. */
export function algorithmScreens(app) {
  const { page } = app;
  const dialog = page.locator('.bp6-dialog');
  const rows = page.locator('.paged-table tbody tr');
  const press = (name) => app.button(name, dialog).click();
  return {
    dialog,
    rows,
    press,
    drawer: page.locator('.bp6-drawer'),
    cards: page.getByRole('article'),
    card: (name) => page.getByRole('article', { name, exact: true }),
    row: (name) => rows.filter({ has: page.getByText(name, { exact: true }) }),
    fact: (name) => page.locator(`dt:text-is("${name}") + dd`),
    scores: (indicator) =>
      page.getByRole('table', { name: indicator, exact: true }).locator('tbody tr'),
    /** Blueprint draws its own box over the input, so the label is what takes a click. */
    tick: (label, within = page) =>
      within.getByLabel(label, { exact: true }).locator('xpath=..').click(),
    select: (label, option) =>
      dialog.getByLabel(label, { exact: true }).selectOption({ label: option }),
    async submit(name) {
      await press(name);
      await expect(dialog).toHaveCount(0);
    },
    async close() {
      await app.button('Close').click();
      await expect(page.getByRole('dialog')).toHaveCount(0);
    },
  };
}
