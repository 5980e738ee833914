import { readFileSync } from 'node:fs';
import { expect } from '../support/app';
import { graphOn } from '../support/graph';

export const TRACES = '/dataMonitor/error/trace';

export function traceScreen(app) {
  const { page } = app;
  const trace = page.getByRole('region', { name: 'Trace', exact: true });
  const list = page.getByRole('region', { name: 'Traces found' });
  return {
    page,
    trace,
    list,
    total: list.getByRole('status'),
    cards: list.getByRole('listitem').getByRole('button'),
    title: trace.getByRole('heading', { level: 2 }),
    rows: trace.locator('[role=row][aria-selected]'),
    selected: trace.getByRole('row', { selected: true }),
    details: page.getByRole('region', { name: 'Span details' }),
    graph: graphOn(page, 'Graph of the spans'),
    view: (name) => trace.getByRole('radio', { name }).click(),
    async openById(id) {
      await page.getByLabel('Open by trace id').fill(id);
      await page.keyboard.press('Enter');
    },
    async saveJaeger(path) {
      await app.saveTo(path);
      await app.button('Save as Jaeger JSON').click();
      await expect(() => readFileSync(path)).toPass();
      return JSON.parse(readFileSync(path, 'utf8')).data[0];
    },
  };
}
