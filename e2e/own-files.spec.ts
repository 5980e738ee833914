import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { INCIDENT, incidentTraceId, writeIncidentFolder } from '../src-main/cli/examples/incident';
import { drop, figures, overview } from './screens/archives';
import { evidenceScreen } from './screens/evidence';
import { logScreen } from './screens/logs';
import { metricScreen } from './screens/metrics';
import { serviceGraph } from './screens/topology';
import { TRACES, traceScreen } from './screens/traces';
import { expect, test } from './support/app';

const CPU = 'container_cpu_usage_seconds_total';

const link = (within, name) => within.getByRole('link', { name, exact: true });
const tab = (page, name) => link(page.getByRole('navigation', { name: 'Signals' }), name).click();
const valueOf = (within, name) =>
  within
    .getByRole('row')
    .filter({ has: within.page().getByRole('rowheader', { name, exact: true }) })
    .getByRole('cell')
    .first();

function write(path, lines) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `${lines.join('\n')}\n`);
  return path;
}

test('a dropped incident folder gives logs, traces, metrics, topology and a diagnosis, joined', async ({
  app,
  scratch,
}) => {
  const { page } = app;
  const [logs, traces, metrics] = [logScreen(app), traceScreen(app), metricScreen(app, scratch)];
  await drop(page, [await writeIncidentFolder(join(scratch, 'incident'))]);
  await expect(figures(page)).toHaveText([
    '0 faults',
    '900 log rows',
    '300 traces',
    '123 metric rows',
  ]);
  await app.checkScreen('own-overview');

  await test.step('a chosen range is diagnosed', async () => {
    await link(page, 'Choose a time range to diagnose').click();
    await expect(page.getByRole('region', { name: 'Choose a window' })).toBeVisible();
    await page.getByRole('button', { name: /^Time range/ }).click();
    await app.fill({ From: '2025-03-01 10:06:00', To: '2025-03-01 10:08:00' });
    await app.button('Search').click();
    const { cause, verdict } = evidenceScreen(page);
    await expect(verdict).toContainText(/Likeliest cause:\s*ledger/);
    await expect(cause).toContainText(`${CPU} rose from 0.125 cores to 1.5 cores`);
    await app.checkScreen('own-evidence');
    await link(cause, 'All its metrics').click();
    await expect(metrics.cells(CPU, /^ledger-/).nth(1)).toHaveText('1.5 cores');
  });

  await test.step('the topology is this system’s', async () => {
    await tab(page, 'Topology');
    await expect
      .poll(async () => (await serviceGraph(page).labels()).sort())
      .toEqual(INCIDENT.services.toSorted());
    expect((await serviceGraph(page).read()).edges).toHaveLength(2);
  });

  await test.step('a log row shows its fields, and leads to its span', async () => {
    await tab(page, 'Logs');
    await logs.search('could not lock');
    await expect(logs.total).toHaveText('30 rows');
    await expect(logs.rows.first().locator('mark')).toHaveText('could not lock');
    await logs.rows.first().click();
    await expect(valueOf(logs.detail, 'order.id')).toHaveText('7180');
    await app.checkScreen('own-log');
    await app.button('Copy order.currency').click();
    await expect.poll(() => app.clipboard()).toBe('EUR');
    await link(logs.detail, incidentTraceId(180)).click();
    await expect(traces.selected).toContainText('ledger');
    await expect(valueOf(traces.details, 'http.route')).toHaveText('/ledger');
    await expect(traces.details.getByRole('listitem')).toHaveText([
      /could not lock/,
      '+100 µs lock timeout',
    ]);
    await app.checkScreen('own-span');
  });

  await test.step('the span leads back to its logs, and its trace saves whole', async () => {
    const saved = await traces.saveJaeger(join(scratch, 'saved.json'));
    expect(saved.spans.at(-1).logs[0].fields).toEqual([
      { key: 'event', type: 'string', value: 'lock timeout' },
    ]);
    await link(traces.details, 'Logs at this moment').click();
    await expect(logs.rows).toHaveText(Array(5).fill(/ledger/));
  });

  await test.step('signals that name pods and services differently still join', async () => {
    const folder = join(scratch, 'mixed');
    const at = INCIDENT.start;
    const half = (kind, serviceName, tags) => ({
      traceId: 'a'.repeat(16),
      id: '0b'.repeat(8),
      name: 'pay',
      kind,
      timestamp: at * 1e6,
      duration: 900,
      localEndpoint: { serviceName },
      tags,
    });
    write(join(folder, 'zipkin.json'), [
      JSON.stringify([
        half('CLIENT', 'web', { side: 'calling' }),
        half('SERVER', 'billing', { side: 'serving', error: 'declined', 'k8s.pod.name': 'blue-7' }),
      ]),
    ]);
    const fields = Object.fromEntries(Array.from({ length: 1000 }, (_, n) => [`key${n}`, n]));
    const stack = `Error: declined${'\n    at charge (billing.js:10:5)'.repeat(40)}`;
    write(join(folder, 'billing.log'), [
      JSON.stringify({
        time: at * 1000,
        level: 'error',
        msg: stack,
        trace_id: 'A'.repeat(16),
        span_id: '0B'.repeat(8).slice(1),
        stack,
        ...fields,
      }),
    ]);
    const bucket = (le, perMinute) => ({
      metric: { __name__: 'rpc.duration_bucket', job: 'billing', instance: '10.0.0.7:9100', le },
      values: [0, 1, 2].map((minute) => [at + 60 * minute, `${perMinute * minute}`]),
    });
    const result = [bucket('0.5', 60), bucket('+Inf', 120)];
    write(join(folder, 'answer.json'), [
      JSON.stringify({ status: 'success', data: { resultType: 'matrix', result } }),
    ]);
    await app.openArchive(folder);

    await app.goto(TRACES);
    await traces.rows.first().click();
    await expect(valueOf(traces.details, 'side')).toHaveText('calling');
    await traces.rows.last().click();
    await expect(valueOf(traces.details, 'side')).toHaveText('serving');
    await expect(traces.selected).toContainText('failed');
    await link(traces.details, 'Metrics at this moment').click();
    await expect(metrics.cells('rpc.duration_bucket', /le=0.5/).nth(1)).toHaveText('1 /s');
    await app.checkScreen('own-metrics');
    await page.goBack();
    await link(traces.details, 'Logs at this moment').click();
    await expect(logs.total).toHaveText('1 row');
    await expect(logs.rows).not.toContainText('Loading');
    expect((await logs.rows.boundingBox()).height).toBe(22);
    await logs.rows.click();
    await logs.detail.getByLabel('Filter names and values').fill('key999');
    await expect(valueOf(logs.detail, 'key999')).toHaveText('999');
    await link(logs.detail, 'A'.repeat(16)).click();
    await expect(valueOf(traces.details, 'side')).toHaveText('serving');
  });
});

test('the user says what files leave open: columns, zone and date order; and rows need no times', async ({
  app,
  scratch,
}) => {
  const { page } = app;
  const logs = logScreen(app);
  const dialog = page.getByRole('dialog');
  const choose = (label, option) =>
    dialog.getByLabel(label, { exact: true }).selectOption({ label: option });
  const folder = join(scratch, 'night');
  const boot = write(join(folder, 'boot.log'), ['starting', 'retrying', 'retrying', 'ready']);

  await test.step('unclear columns are asked for, and can be corrected', async () => {
    const csv = write(join(scratch, 'events.csv'), [
      'when,what,who',
      '2025-03-01T10:00:00Z,disk is full,night shift',
      '2025-03-01T10:00:05Z,disk was cleaned,day shift',
    ]);
    await drop(page, [csv]);
    await app.button('Cancel').click();
    await expect(dialog).toBeHidden();
    await drop(page, [csv]);
    await expect(dialog.getByRole('cell', { name: 'disk is full' })).toBeVisible();
    await choose('Message', '–');
    await app.button('Import').click();
    await expect(dialog.getByRole('alert')).toHaveText('This field is required.');
    await choose('Message', 'who');
    await app.checkScreen('own-columns');
    await app.button('Import').click();
    await expect(figures(page).nth(1)).toHaveText('2 log rows');
    await figures(page).nth(1).click();
    await expect(logs.rows).toHaveText([/night shift$/, /day shift$/]);
    await app.goto('/archives');
    await app.button('Check columns…').click();
    await choose('Message', 'what');
    const { openedAt } = (await app.call('app.state')).archive;
    await app.button('Import').click();
    await expect
      .poll(async () => (await app.call('app.state')).archive.openedAt)
      .not.toBe(openedAt);
    await figures(page).nth(1).click();
    await expect(logs.rows).toHaveText([/disk is full$/, /disk was cleaned$/]);
  });

  await test.step('a file without times is searched in line order, and keeps its bookmarks', async () => {
    await app.openArchive(boot);
    await expect(overview(page).getByRole('note')).toContainText('No times were found in boot.log');
    await figures(page).nth(1).click();
    await expect(logs.rows).toHaveText([/starting/, /retrying/, /retrying/, /ready/]);
    await expect(page.getByRole('note')).toContainText('in the order of their lines');
    await expect(page.locator('.log-chart')).toHaveCount(0);
    await expect(page.getByRole('button', { name: /^Time range/ })).toHaveCount(0);
    await app.checkScreen('own-untimed');
    await logs.search('retry');
    await expect(logs.rows).toHaveText([/retrying/, /retrying/]);
    await logs.rows.nth(1).click();
    await app.button('Bookmark').click();
    await app.button('Save').click();
    await expect(app.button('Edit note')).toBeVisible();
    await logs.closeDetail();
    await expect(logs.rows.getByRole('img', { name: 'Bookmarked' })).toHaveCount(1);
    await tab(page, 'Notes');
    await link(page, 'No time').click();
    await expect(logs.detail.getByRole('listitem').nth(2)).toHaveAttribute('aria-current', 'true');
    await logs.closeDetail();
  });

  await test.step('the date order is asked for, and a skipped table is offered', async () => {
    write(join(folder, 'api.log'), [
      '03/04/2025 18:00:00 INFO up',
      '03/04/2025 18:10:00 ERROR down',
    ]);
    write(join(folder, 'calls.tsv'), [
      'start\ttrace_id\tspan_id\tduration',
      '2025-04-03T10:05:00Z\tt1\ts1\t250',
    ]);
    const chooseOrder = async () => {
      await choose('Date order', 'Day, month, year');
      await app.button('Import').click();
    };
    // A drop is lost if its target, such as a drawer that fades out, goes away during the drag.
    await expect(page.locator('.bp6-drawer, .bp6-overlay-backdrop')).toHaveCount(0);
    await drop(page, [join(folder, 'api.log')]);
    await chooseOrder();
    await expect(overview(page)).toContainText('2025-04-03 18:00:00 – 18:10:00');
    await drop(page, [folder]);
    await app.button('Choose date order…').click();
    await chooseOrder();
    await expect(figures(page).nth(1)).toHaveText('6 log rows');
    await expect(overview(page).getByRole('status')).toContainText('calls.tsv was skipped');
    await app.checkScreen('own-assumed');
    await app.button('Choose columns…').click();
    await choose('Unit of the duration', 'Milliseconds');
    await app.checkScreen('own-span-columns');
    await app.button('Import').click();
    await expect(figures(page).nth(2)).toHaveText('1 trace');
  });

  await test.step('the zone is set, and the range follows', async () => {
    await expect(overview(page)).toContainText('name no zone, and are read as UTC');
    await app.button('Set zone and year…').click();
    await choose('Time zone of the files', 'Asia/Shanghai');
    await app.fill({ Year: '25' });
    await app.button('Import again').click();
    await expect(dialog.getByRole('alert')).toContainText('Enter a year from');
    await app.checkScreen('own-times');
    await app.fill({ Year: '' });
    await app.button('Import again').click();
    await expect(overview(page)).toContainText('2025-04-03 10:00:00 – 10:10:00');
    await figures(page).nth(1).click();
    await expect(logs.rows).toHaveText([
      /^10:00:00/,
      /^10:10:00/,
      /starting/,
      /retrying/,
      /retrying/,
      /ready/,
    ]);
  });

  await test.step('a narrower range says that it hides the rows without times', async () => {
    await app.button('Later').click();
    await expect(logs.total).toHaveText('1 row');
    await expect(page.getByRole('note')).toContainText('4 rows without a time are left out');
    await app.checkScreen('own-hidden');
    await app.button('Whole archive').click();
    await expect(logs.total).toHaveText('6 rows');
  });
});

test('the titles of a panel’s export are made its services, and metrics again', async ({
  app,
  scratch,
}) => {
  const { page } = app;
  const service = page.getByRole('dialog').getByLabel('Service', { exact: true });
  const columns = async () => (await app.call('app.state')).archive.summary.tables[0].map.columns;
  await app.openArchive(
    write(join(scratch, 'CPU.csv'), ['"Time","cart","pay"', '2025-03-01T10:00:00Z,1,2']),
  );
  await expect(overview(page)).toContainText('click "Check columns…"');
  await app.checkScreen('own-titles-notice');
  await app.button('Check columns…').click();
  await service.selectOption({ label: 'The column titles' });
  await app.checkScreen('own-titles');
  await app.button('Import').click();
  await expect.poll(columns).toEqual({ time: 'Time', service: '@titles' });
  await expect(overview(page)).not.toContainText('a metric of its own');

  await app.button('Check columns…').click();
  await expect(service.locator('option:checked')).toHaveText('The column titles');
  await service.selectOption({ label: '–' });
  await app.button('Import').click();
  await expect.poll(columns).toEqual({ time: 'Time' });
});
