import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { logCsv, T0 } from '../src-main/library/testing/exports';
import { expect, test } from './support/app';

/** Keeps a finished import from main until `releaseImport`, however quick the machine is. */
const holdImport = (electron) =>
  electron.evaluate(() => {
    const { prototype } = process.getBuiltinModule('node:events');
    const { emit } = prototype;
    const released = new Promise((resolve) => (globalThis.releaseImport = resolve));
    prototype.emit = function (...args) {
      if (args[0] !== 'message' || !args[1]?.result?.value?.summary) return emit.apply(this, args);
      void released.then(() => emit.apply(this, args));
      return true;
    };
  });

test('a large import shows its first rows, and is searched before it ends', async ({
  app,
  scratch,
}) => {
  const csv = join(scratch, 'day.csv');
  const first = [
    { time: T0 + 0.25, pod: 'cartservice-1', message: '<b>支付</b> \x1b[31mfailed\x1b[0m' },
    { time: T0, pod: 'frontend-0', message: 'started' },
  ];
  const message = 'request complete '.repeat(60);
  const rest = Array.from({ length: 18_000 }, (_, index) => ({ time: T0 + 1 + index, message }));
  writeFileSync(csv, logCsv([...first, ...rest]));

  await holdImport(app.electron);
  await app.pick(csv);
  await app.menu('openFiles');
  const preview = app.page.getByRole('region', { name: 'First log rows' });
  const cells = (row) => preview.getByRole('row').nth(row).getByRole('cell');
  await expect(cells(1)).toHaveText(['2025-03-01 10:00:00.000', 'frontend-0', 'started']);
  await expect(cells(2)).toHaveText([
    '2025-03-01 10:00:00.250',
    'cartservice-1',
    '<b>支付</b> failed',
  ]);
  expect((await app.call('app.state')).archive).toBeNull();
  await app.checkScreen('import-preview');

  await app.page.getByRole('button', { name: 'Logs are ready' }).click();
  await app.page.locator('.log-field-text input').fill('failed');
  await app.page.keyboard.press('Enter');
  await expect(app.page.locator('.log-total')).toHaveText(/^1 /);
  const tabs = app.page.getByRole('navigation', { name: 'Signals' });
  await tabs.getByRole('link', { name: 'Services' }).click();
  await expect(app.page.getByText('This screen opens when the import is done')).toBeVisible();
  await app.checkScreen('import-waiting');
  await app.page.getByRole('button', { name: 'Logs are ready' }).click();
  await expect(app.page.locator('.log-total')).toHaveText(/^1 /);

  await app.electron.evaluate(() => globalThis.releaseImport());
  await expect.poll(async () => (await app.call('app.state')).archive.awaited).toBeUndefined();
  await expect(app.page.getByRole('button', { name: /Parquet/ })).toBeVisible();
  await expect(app.page.locator('.log-total')).toHaveText(/^1 /);
  await app.page.getByRole('link', { name: 'Archives' }).first().click();
  await expect(app.page.locator('.archive-figures')).toContainText('18,002 log rows');
  await expect(preview).toHaveCount(0);
});
