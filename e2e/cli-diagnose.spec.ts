import { join } from 'node:path';
import { between, lasting, shopRows } from '../src-main/analysis/testing/shop';
import { T0, writeExportZip } from '../src-main/library/testing/exports';
import { expect, test } from './support/app';
import { arena, SAMPLE } from './support/cli';

const iso = (second) => new Date(between(second, second).start).toISOString();

/** A fault with an effect, one without, and one after the data ends; listed out of order. */
const writeShop = (folder) =>
  writeExportZip(join(folder, 'data.zip'), {
    ...shopRows({ troubleAt: lasting(310, 380, { down: 'stock' }), periods: [[0, 720]] }),
    faults: [
      { time: T0 + 600, pod: 'ads-0', type: 'memory' },
      { time: T0 + 3600, pod: 'ads-0', type: 'cpu' },
      { time: T0 + 300, pod: 'stock-0', type: 'pod-failure' },
    ],
  });

test('arena diagnose ranks each fault window, or a given one', async ({ scratch }) => {
  const zip = await writeShop(scratch);
  const run = (...flags) => arena(['diagnose', zip, ...flags], { home: scratch });

  const all = await run('--json');
  expect(all).toMatchObject({ code: 0, stderr: '' });
  const results = JSON.parse(all.stdout);
  expect(results.map(({ start, verdict, suspects }) => [start, verdict, suspects.length])).toEqual([
    [iso(300), 'effect', 4],
    [iso(600), 'no-effect', 4],
    [iso(3600), 'no-data', 0],
  ]);
  const [cause, victim] = results[0].suspects;
  expect([cause.service, victim.service, victim.victimOf]).toEqual(['stock', 'gateway', 'stock']);
  expect(cause.score).toBeGreaterThan(victim.score);
  expect(cause.reasons[0]).toMatchObject({
    text: 'It never served 25 of 30 calls from orders (usually 0%).',
    link: { to: 'traces', range: { start: iso(300), end: iso(360) } },
  });

  const given = await run('--at', iso(300), '--for', '2m');
  expect(given.stdout).toContain(
    `${iso(300)} for 120 s: Visible effect\nFirst effect after 10 s; recovered 0 s after the window.\n  1. stock (`,
  );
  expect(given.stdout).toMatch(/\n +It looks like an outage\.\n[^]+\nHigh confidence\. Looked at /);
  expect(given.stdout).toMatch(/2\. gateway \(0\.\d\d, victim of stock\)/);
  expect(JSON.parse((await run('--at', `${T0 + 200}`, '--json')).stdout)).toMatchObject([
    { start: iso(200), end: iso(260), verdict: 'no-effect' },
  ]);

  for (const flags of [
    ['--for', '60s'],
    ['--at', 'noon'],
    ['--at', iso(0), '--for', '0s'],
  ]) {
    expect(await run(...flags)).toMatchObject({ code: 2, stdout: '' });
  }
  const missing = await arena(['diagnose', join(scratch, 'absent.zip')], { home: scratch });
  expect(missing).toMatchObject({ code: 1, stdout: '' });
  expect(missing.stderr).toMatch(/^.*absent\.zip.*\n$/);

  const unlabelled = await writeExportZip(join(scratch, 'logs.zip'), { logs: [{}] });
  const none = await arena(['diagnose', unlabelled, '--json'], { home: scratch });
  expect(JSON.parse(none.stdout)).toEqual([]);
  expect(none.stderr).toContain('Give a window with --at');
});

test('a window that starts well into an incident gets a warning', async ({ scratch }) => {
  const rows = shopRows({ troubleAt: lasting(360, 540, { down: 'stock' }), periods: [[0, 720]] });
  const zip = await writeExportZip(join(scratch, 'data.zip'), rows);
  for (const command of [['diagnose'], ['report', '--out', join(scratch, 'report.md')]]) {
    const at = (second) => arena([...command, zip, '--at', iso(second)], { home: scratch });
    expect((await at(480)).stderr).toContain(`An incident seems to begin earlier, at ${iso(360)}.`);
    expect(await at(370)).toMatchObject({ code: 0, stderr: expect.not.stringContaining('arena:') });
  }
});

test('arena accuracy counts hits and misses, on files and on the lab', async ({ scratch }) => {
  const zip = await writeShop(scratch);
  const run = (...args) => arena(['accuracy', ...args], { home: scratch });

  const { stdout } = await run(zip, '--false-alarms');
  expect(stdout).toMatch(
    /High confidence +1 +1 +1\nAll +3 +1 +1\nAll, by the median-shift rule +3 /,
  );
  expect(stdout).toContain(
    'No visible effect in 1 of 3 faults. Not enough data in 1.\nNo visible effect in 2 of 2 fault-free windows.',
  );
  expect(stdout).toMatch(/Misses:\n.+\n.+memory.+\n.+no-data\n$/);
  const lab = await run('--lab', '--faults', '1', '--controls', '1', '--json');
  expect(JSON.parse(lab.stdout)).toMatchObject({
    simulated: true,
    faults: 1,
    top1: 1,
    controls: { windows: 1, noEffect: 1 },
  });
  expect((await run()).code).toBe(2);
  expect((await run(zip, '--lab')).code).toBe(2);
});

test('arena diagnose names cartservice in the real sample', async ({ scratch }) => {
  test.skip(!SAMPLE, 'The real sample is absent');
  const results = JSON.parse(
    (await arena(['diagnose', SAMPLE, '--json'], { home: scratch })).stdout,
  );
  expect(results).toMatchObject([{ start: '2024-06-17T19:14:00.000Z', verdict: 'effect' }]);
  expect(results[0].suspects[0].service).toBe('cartservice');
});
