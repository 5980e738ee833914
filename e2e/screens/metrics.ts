import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '../support/app';

export const METRICS = '/dataMonitor/error/metric';

export function metricScreen(app, scratch) {
  const { page } = app;
  const card = (name) => page.getByRole('region', { name, exact: true });
  return {
    card,
    titles: page.locator('.metric-card').getByRole('heading', { level: 2 }),
    list: (name) => page.getByRole('group', { name, exact: true }),
    /** Blueprint draws its own box over the input. */
    toggle: (list, name) => list.getByRole('checkbox', { name, exact: true }).press('Space'),
    /** Min, max, last and the value at the cursor. */
    cells: (name, line) => card(name).getByRole('row', { name: line }).getByRole('cell'),
    drawn: (name) => card(name).locator('.scatterlayer .trace'),
    param: (name) => new URLSearchParams(page.url().split('?')[1]).get(name),
    async save(name, item, file) {
      const path = join(scratch, file);
      await app.saveTo(path);
      await card(name).getByRole('button', { name: 'Export' }).click();
      await page.getByRole('menuitem', { name: item }).click();
      await expect(page.getByRole('menu')).toBeHidden();
      await expect(() => readFileSync(path)).toPass();
      return readFileSync(path);
    },
  };
}
