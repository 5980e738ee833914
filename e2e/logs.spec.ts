import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { T0, writeExportZip } from '../src-main/library/testing/exports';
import { crash } from '../src-main/client/testing/fakeServer';
import { API_KEY, startUnmodifiedServer } from '../src-main/client/testing/unmodifiedServer';
import { LOGS, logScreen } from './screens/logs';
import { expect, test } from './support/app';

const DAY = 86_400_000;
const MARKUP = '<img src=x onerror=alert(1)>';

async function saveRows(app, format, path) {
  await app.saveTo(path);
  await app.page.getByRole('button', { name: 'Save rows' }).click();
  await app.page.getByRole('menuitem', { name: format }).click();
  await expect.poll(() => existsSync(path)).toBe(true);
  return readFileSync(path, 'utf8');
}

test('an archive is searched, paged, grouped and saved', async ({ app, scratch }) => {
  const { page } = app;
  const { grid, text, detail, rows, total, bars, button, view, toggle, search, closeDetail } =
    logScreen(app);
  const odd = [
    'pay \x1b[31mfailed',
    '{"severity":"error","message":"支付失败","order":12345678901234567890}',
    MARKUP,
    '=1+1',
    `huge ${'x'.repeat(300_000)} needle`,
  ];
  const logs = [
    ...Array.from({ length: 100 }, (_, n) => ({
      id: `order-${n}`,
      time: T0 + n,
      pod: `frontend-${n % 2}`,
      message: `severity:info,message:order ${n} placed`,
    })),
    ...odd.map((message, n) => ({
      id: `odd-${n}`,
      time: T0 + 50.1 + n / 10,
      pod: 'cartservice-0',
      message,
    })),
  ];
  const faults = [{ time: T0 + 45, pod: 'cartservice-0', duration: 20 }];
  await app.openArchive(await writeExportZip(join(scratch, 'data.zip'), { logs, faults }));
  await app.goto(LOGS);
  await expect(total).toHaveText('105 rows');

  await test.step('text, regex and exclude', async () => {
    await search('PAY failed');
    await expect(rows.locator('mark')).toHaveText(['pay failed']);
    await search('order (1|2)\\d');
    await expect(page.getByText('No log rows')).toBeVisible();
    await toggle('Regex');
    await expect(total).toHaveText('20 rows');
    await expect(rows.locator('mark').first()).toHaveText('order 10');
    await page.getByRole('textbox', { name: 'Exclude text' }).fill('2\\d');
    await button('Search').click();
    await expect(total).toHaveText('10 rows');
    await search('(order');
    await expect(text).toHaveAccessibleDescription(/not valid: missing \)/);
    await app.checkScreen('logs-bad-regex');
    await page.goBack();
    await expect(text).toHaveValue('order (1|2)\\d');
    await toggle('Regex');
    await button('Clear filters').click();
    await expect(total).toHaveText('105 rows');
  });

  await test.step('facets', async () => {
    await toggle('cartservice-0 5');
    await expect(total).toHaveText('5 rows');
    await expect(rows.nth(2)).toContainText(MARKUP);
    await expect(page.getByRole('checkbox', { name: 'frontend-1 50' })).not.toBeChecked();
    await toggle('error 1');
    await expect(rows).toHaveText([/支付失败/]);
  });

  await test.step('detail', async () => {
    await rows.first().click();
    await expect(detail.getByRole('row', { name: /^order/ })).toContainText('12345678901234567890');
    await button('Copy message').first().click();
    await expect.poll(() => app.clipboard()).toBe('支付失败');
    const lines = detail.getByRole('list', { name: 'Surrounding lines' }).getByRole('listitem');
    await expect(lines).toHaveCount(5);
    await toggle('This pod only');
    await expect(lines).toHaveCount(41);
    await detail.getByLabel('Lines before and after').selectOption('5');
    await expect(lines).toHaveCount(11);
    await expect(lines.first()).toContainText('order 47 placed');
    const at = T0 * 1000 + 50_200;
    await expect(detail.getByRole('link', { name: /metrics/ })).toHaveAttribute(
      'href',
      `#/dataMonitor/error/metric?from=${at - 300_000}&to=${at + 300_000}&pod=cartservice-0&orService=cartservice`,
    );
    await expect(detail.getByRole('link', { name: /traces/ })).toHaveAttribute(
      'href',
      `#/dataMonitor/error/trace?from=${at - 5000}&to=${at + 5000}&service=cartservice`,
    );
    await app.checkScreen('logs-detail');
  });

  await test.step('bookmarks', async () => {
    await button('Bookmark').click();
    const note = page.getByRole('dialog', { name: 'Note on a log row' });
    await note.getByRole('textbox').fill('first failure');
    await note.getByRole('button', { name: 'Save' }).click();
    await expect(note).toBeHidden();
    await closeDetail();
    await expect(rows.getByRole('img', { name: 'Bookmarked' })).toBeVisible();
    await page.getByRole('link', { name: 'Notes' }).click();
    await page
      .getByRole('row', { name: /first failure/ })
      .getByRole('link')
      .click();
    await expect(detail.getByRole('region', { name: 'Raw text' })).toHaveText(odd[1]);
    await closeDetail();
  });

  await test.step('raw text and a huge line', async () => {
    const whole = `from=${T0 * 1000}&to=${(T0 + 99) * 1000}`;
    await app.goto(`${LOGS}?${whole}&service=cartservice&log=odd-0`);
    await expect(detail.getByRole('region', { name: 'Raw text' })).toHaveText('pay ␛[31mfailed');
    await closeDetail();
    await search('needle');
    await expect(rows).toHaveText([/clipped: 300,012 characters/]);
    await grid.press('Enter');
    await expect(detail.getByRole('note')).toContainText('300,012 characters');
    await closeDetail();
    await search('');
  });

  await test.step('saving', async () => {
    await expect(total).toHaveText('5 rows');
    const csv = await saveRows(app, 'CSV', join(scratch, 'rows.csv'));
    expect(parse(csv, { bom: true, columns: true }).map(({ message }) => message)).toEqual([
      'pay failed',
      odd[1],
      MARKUP,
      "'=1+1",
      odd[4],
    ]);
    await button('Service: cartservice').click();
    await expect(total).toHaveText('105 rows');
  });

  await test.step('pages', async () => {
    await view('Pages');
    const table = page.getByRole('table', { name: 'Log rows' });
    const body = table.locator('tbody tr');
    await expect(table.getByRole('columnheader')).toHaveText([
      'ID',
      'Pod',
      'Time',
      'Message',
      'Detail',
    ]);
    await expect(body).toHaveCount(10);
    await button('Next page').click();
    await expect(body.first()).toContainText('order-10');
    const size = page.getByLabel('Rows per page');
    await expect(size.getByRole('option')).toHaveText([/^5 /, /^10 /, /^15 /, /^20 /]);
    await size.selectOption('20');
    await button('Last page').click();
    await expect(body).toHaveCount(5);
    await button('Oldest first').click();
    await expect(body.first()).toContainText('order-99');
    await body.first().getByRole('button', { name: 'Detail' }).click();
    await expect(detail).toContainText('order-99');
    await closeDetail();
    await button('Newest first').click();
  });

  await test.step('patterns', async () => {
    await view('Patterns');
    await expect(page.getByText('6 patterns')).toBeVisible();
    await page
      .getByRole('row', { name: /^100 95.2%/ })
      .getByRole('button')
      .click();
    await expect(total).toHaveText('100 rows');
    await page.getByRole('button', { name: /^Pattern: .*order <\*> placed/ }).click();
    await expect(total).toHaveText('105 rows');
  });

  await test.step('histogram', async () => {
    await expect(page.locator('.log-chart .time-bars-fault')).toHaveCount(1);
    await expect(page.getByText('cartservice · CPU')).toBeVisible();
    await bars.first().hover();
    await expect(page.locator('.time-bars-tip')).toContainText(/\d\d:\d\d:\d\d.*: \d/);
    await bars.first().click();
    await expect(total).toHaveText('6 rows');
    await page.goBack();
    await expect(total).toHaveText('105 rows');
    const chart = page.getByRole('group', { name: /Log volume/ });
    for (const key of ['ArrowRight', 'ArrowRight', 'Enter']) await chart.press(key);
    await expect(rows).toHaveText([/order 1 placed/]);
    await page.goBack();
    await expect(bars).toHaveCount(102);
    const { x, y, width } = await page.locator('.time-bars-plot').boundingBox();
    await page.mouse.move(x + (width * 9.5) / 99, y + 20);
    await page.mouse.down();
    await page.mouse.move(x + (width * 29.5) / 99, y + 20, { steps: 5 });
    await page.mouse.up();
    await expect(total).toHaveText('20 rows');
    await expect(rows.first()).toContainText('order 10 placed');
  });

  await test.step('counts', async () => {
    await page.getByRole('tab', { name: 'Log count' }).click();
    await expect(total).toHaveText('105 rows');
    await toggle('Two weeks', 'radio');
    await expect(page.getByText(/1 d per bar/)).toBeVisible();
    await expect(page.getByRole('note')).toBeHidden();
    await bars.first().click();
    await expect(grid).toHaveAttribute('aria-rowcount', '105');
  });
});

test('structured rows are queried, given columns and facets, and walked by keyboard', async ({
  app,
  scratch,
}) => {
  const { page } = app;
  const { grid, text, query, detail, rows, total, button, toggle, search, runQuery } =
    logScreen(app);
  const lines = Array.from({ length: 12 }, (_, n) => ({
    time: (T0 + n) * 1000,
    level: n % 4 ? 'info' : 'error',
    pod: `${n < 8 ? 'cart' : 'pay'}-${n % 2}`,
    msg: n % 4 ? `order ${n} placed` : `order ${n} failed\n\tat Cart.pay\n\tat Main.run`,
    http: { status: n % 4 ? 200 : 503 },
    region: n < 3 ? '华东 1' : 'north',
    trace_id: `4bf92f3${n % 6}`,
  }));
  const files = { 'app.jsonl': lines.map((line) => JSON.stringify(line)).join('\n') };
  const spans = [{ trace: '4bf92f30', service: 'cart', operation: 'Checkout' }];
  await app.openArchive(await writeExportZip(join(scratch, 'data.zip'), { files, spans }));
  await app.goto(LOGS);
  await expect(rows.first()).toHaveText(/\+2 linesorder 0 failed$/);

  await test.step('plain text leads on to a query', async () => {
    await page.keyboard.press('/');
    await expect(text).toBeFocused();
    await search('华东');
    await button('Search attributes too').click();
    await expect(total).toHaveText('3 rows');
    await expect(query).toHaveValue('*:"华东"');
  });

  await test.step('mistakes, notices and completion', async () => {
    await runQuery('level:error AND (a');
    await expect(query).toHaveAccessibleDescription(/position 17: this \( is never closed/);
    await expect(total).toHaveText('3 rows');
    await runQuery('http.code:503');
    await expect(query).toHaveAccessibleDescription(
      /Nothing in this range has the field http.code/,
    );
    await page.keyboard.press('ControlOrMeta+f');
    await page.keyboard.type('stat');
    for (const offered of ['http.status field', '503 value']) {
      await expect(page.getByRole('option', { name: offered })).toBeVisible();
      for (const key of ['ArrowUp', 'Enter']) await query.press(key);
    }
    await query.press('Enter');
    await expect(query).toHaveValue('http.status:503');
    await expect(rows).toHaveText([/order 0/, /order 4/, /order 8/]);
    await button('Save this query').click();
    await button('Clear the query').click();
    await query.click();
    await expect(page.getByRole('option', { name: 'http.code:503 recent' })).toBeVisible();
    await app.checkScreen('logs-suggestions');
    await page.getByRole('option', { name: 'http.status:503 saved' }).click();
    await expect(total).toHaveText('3 rows');
  });

  await test.step('fields, from a row that was reached by keyboard', async () => {
    for (const key of ['Escape', 'Enter']) await page.keyboard.press(key);
    await expect(button('Next row (J)')).toBeEnabled();
    await expect(button('Previous row (K)')).toBeDisabled();
    await page.keyboard.press('j');
    await expect(detail.getByRole('region', { name: 'Message' })).toHaveText(lines[4].msg);
    await button('Show region as a column').click();
    await button('Count the values of region').click();
    await detail.getByRole('button', { name: 'Filter out region: north' }).click();
    await expect(query).toHaveValue('http.status:503 AND NOT region:north');
    await expect(rows).toHaveText([/cart-0华东 1.*order 0/]);
    await expect(page.getByRole('group', { name: 'region' })).toHaveText('region华东 11');
    await app.checkScreen('logs-fields');
  });

  await test.step('a service, and a trace', async () => {
    await rows.first().click();
    await button('All logs of this trace').click();
    await expect(rows).toHaveText([/order 0/, /order 6/]);
    await button('Clear filters').click();
    await toggle('cart 8');
    await expect(total).toHaveText('8 rows');
    await expect(page.getByRole('checkbox', { name: 'cart-1 4' })).toBeChecked();
    await grid.press('t');
    await expect(page).toHaveURL(/trace=4bf92f30/);
    await expect(page.getByText('Checkout').filter({ visible: true }).first()).toBeVisible();
  });
});

test('more rows than the scroll bar has pixels for', async ({ app, scratch }) => {
  const { page } = app;
  const { grid, rows, total } = logScreen(app);
  const lines = Array.from(
    { length: 200_000 },
    (_, n) => `${n},${T0 + n / 1000},a-0,line ${n + 1}.`,
  );
  const files = { 'log/log.csv': `log_id,timestamp,cmdb_id,message\n${lines.join('\n')}\n` };
  await app.openArchive(await writeExportZip(join(scratch, 'long.zip'), { files }));
  await app.goto(LOGS);
  await expect(total).toHaveText('200,000 rows');
  await expect(rows.first()).toContainText('line 1.');
  expect(await grid.evaluate((element) => element.scrollHeight)).toBeLessThan(200_000 * 22);

  await grid.hover();
  await page.mouse.wheel(0, 20 * 22);
  await expect(rows.first()).toContainText('line 21.');
  await grid.evaluate((element) => (element.scrollTop = element.scrollHeight / 2));
  await expect(rows.first()).toContainText(/line 100\d\d\d\./);
  await grid.evaluate((element) => (element.scrollTop = element.scrollHeight));
  await expect(rows.last()).toContainText('line 200000.');
  await expect(rows.last()).toBeInViewport({ ratio: 0.9 });
  await grid.press('Home');
  await expect(rows.first()).toContainText('line 1.');
  for (const key of ['End', 'ArrowUp']) await grid.press(key);
  await expect(grid.getByRole('row', { selected: true })).toContainText('line 199999.');
  expect(await rows.count()).toBeLessThan(40);
});

test('the lab is followed, counted and saved as simulated', async ({ app, scratch }) => {
  const { page } = app;
  const { grid, rows, total, bars, button, toggle, runQuery } = logScreen(app);
  await app.enterLab();
  await app.goto(LOGS);
  await expect(rows.first()).toContainText(/\d\d:\d\d/);
  await expect(grid).not.toContainText('severity:');
  await app.checkScreen('logs-lab');

  await test.step('follow', async () => {
    // A row shows only its time of day, so its distance is taken round the clock.
    const newestAfter = async (time) => {
      const clock = (await rows.first().getByRole('gridcell').first().textContent()).slice(-12);
      return ((Date.parse(`1970-01-02T${clock}Z`) - (time % DAY) + DAY / 2) % DAY) - DAY / 2;
    };
    const rangeEnd = () => Number(new URLSearchParams(page.url().split('?')[1]).get('to'));
    await button('Follow').click();
    await expect(button('Newest first')).toBeVisible();
    const end = rangeEnd();
    await app.moveLabClock({ advance: 60 });
    await expect.poll(() => newestAfter(end), { timeout: 90_000 }).toBeGreaterThan(30_000);
    await expect(button('Follow')).toHaveAttribute('aria-pressed', 'true');
    await grid.press('End');
    await expect(button('Follow')).toHaveAttribute('aria-pressed', 'false');
  });

  await test.step('saving', async () => {
    const saved = (await saveRows(app, 'JSON Lines', join(scratch, 'rows.jsonl')))
      .trim()
      .split('\n');
    await expect(total).toHaveText(`${saved.length.toLocaleString('en')} rows`);
    expect(saved.every((line) => JSON.parse(line).simulated)).toBe(true);
    expect(await app.suggestedPath()).toMatch(/logs-simulated-\w+\.jsonl$/);
  });

  await test.step('a query', async () => {
    await runQuery('level:debug service:FRONT*');
    await expect(page.locator('.log-facets .log-service')).toHaveText([/^frontend /]);
    await expect(page.locator('.log-facets .log-level')).toHaveText(['debug']);
  });

  await test.step('counts', async () => {
    await page.getByRole('tab', { name: 'Log count' }).click();
    await expect.poll(() => bars.count()).toBeGreaterThanOrEqual(23);
    await app.checkScreen('logs-count');
    await toggle('One week', 'radio');
    await expect(page.getByText(/1 d per bar/)).toBeVisible();
    await expect(page.getByRole('note')).toBeHidden();
  });
});

test('a real server is asked modestly, and its daily counts get a warning', async ({ app }) => {
  const { page } = app;
  const { rows, total, button, toggle, search } = logScreen(app);
  const server = await startUnmodifiedServer({ start: Math.floor(Date.now() / 1000) - 300 });
  const asked = (path) => server.requests.filter((request) => request.path === path);
  try {
    await app.connect(server.url, API_KEY);
    const answerLogs = server.routes['GET /log'];
    server.routes['GET /log'] = crash;
    await app.goto(LOGS);
    await expect(button('Try again')).toBeVisible();
    server.routes['GET /log'] = answerLogs;
    const failed = asked('/log').length;
    await button('Try again').click();
    await expect(total).toHaveText('3 rows');
    await search('支付');
    await expect(rows.locator('mark')).toHaveText(['支付']);
    expect(asked('/log')).toHaveLength(failed + 1);

    const periods = () =>
      asked('/lognum')
        .map(({ query }) => query.time_select)
        .join();
    await page.clock.setFixedTime(Date.now());
    await page.getByRole('tab', { name: 'Log count' }).click();
    await expect(total).toHaveText('3 rows');
    await toggle('One week', 'radio');
    await expect(page.getByRole('note')).toContainText('only one hour of that day');
    await page.clock.setFixedTime(Date.now() + 25 * 60_000);
    await toggle('One day', 'radio');
    await expect(page.getByText(/1 h per bar/)).toBeVisible();
    await toggle('Two weeks', 'radio');
    await expect.poll(periods).toBe('1,2,3');
    await page.clock.setFixedTime(Date.now() + 31 * 60_000);
    await toggle('One day', 'radio');
    await expect.poll(periods).toBe('1,2,3,1');
    await button('Count again').click();
    await expect.poll(periods).toBe('1,2,3,1,1');
  } finally {
    await server.close();
  }
});
