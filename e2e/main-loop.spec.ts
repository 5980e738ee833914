import { join } from 'node:path';
import { expect, test } from './support/app';
import { arena, SAMPLE } from './support/cli';
import { legend, runMainLoop, tab } from './support/mainLoop';

test('the main loop: inject a fault, watch it, save the window, restart, and review it offline', async ({
  launch,
  scratch,
}) => {
  await runMainLoop(launch, scratch);
});

test('the real sample, given at start, shows the same figures as the command line', async ({
  launch,
  scratch,
}) => {
  test.skip(!SAMPLE, 'The real sample is absent');
  const app = await launch({ files: [SAMPLE] });
  const { page } = app;
  const run = async (...args) => (await arena(args, { home: join(scratch, 'home') })).stdout;

  await expect(page.locator('.archive-figures').getByRole('link')).toHaveText([
    '1 fault',
    '49,323 log rows',
    '4,762 traces',
    /metric rows/,
  ]);
  await expect(page.getByRole('list', { name: 'Faults' })).toContainText(
    'cartservice-0, cartservice-1, cartservice-2',
  );
  expect(JSON.parse(await run('inspect', SAMPLE, '--json'))).toMatchObject({
    logs: { kept: 49_323 },
    spans: { traces: 4762 },
    faults: [{ service: 'cartservice' }],
  });

  await page.getByRole('link', { name: 'Pod failure · cartservice' }).click();
  await page.getByRole('link', { name: 'All its metrics' }).first().click();
  await page
    .getByRole('region', { name: 'container_threads', exact: true })
    .scrollIntoViewIfNeeded();
  await expect(legend(app, 'container_threads', 'cartservice-0').first()).toHaveText('1');
  const threads = JSON.parse(
    await run('metric', SAMPLE, '--name', 'container_threads', '--pod', 'cartservice-0', '--json'),
  );
  expect(threads.slice(4, 6).map(({ value }) => value)).toEqual([50, 1]);

  await tab(app, 'Logs').click();
  await page.getByRole('textbox', { name: 'Search text' }).fill('panic serving');
  await page.keyboard.press('Enter');
  await expect(page.locator('.log-total')).toHaveText('748 rows');
  expect(await run('logs', SAMPLE, '--grep', 'panic serving', '--count')).toBe('748\n');
});
