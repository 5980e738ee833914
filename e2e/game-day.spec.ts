import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import {
  freezeForm,
  IMPATIENT,
  startProcessTarget,
} from '../src-main/server/testing/processTarget';
import { ON_WINDOWS } from '../src-main/testing/systems';
import { expect, test } from './support/app';
import { runLab } from './support/lab';

const bar = (app) => app.page.getByRole('region', { name: 'Active faults' });

function injectNow(app, name, service) {
  const pods = [0, 1, 2].map((number) => `${service}-${number}`);
  const fault = { name, app: service, pods, duration: '30m', schedule: '0 0 1 1 *' };
  const definition = { ...fault, effect: { template: 'pod' } };
  return app.call('faults.inject', { profileId: 'lab', definition, now: true });
}

/** Gives the id of the target, which it adds and enters. */
async function freezeInApp(app, system) {
  await app.pick(system.path);
  const id = await app.call('targets.addFile');
  const { review } = await app.call('targets.enter', { id, consent: null });
  await app.call('targets.enter', { id, consent: review.digest });
  const { name, app: service, pods, duration, schedule } = freezeForm().data;
  const effect = { template: 'command', command: 'freeze' };
  const definition = { name, app: service, pods, duration, schedule, effect };
  await app.call('faults.inject', { profileId: id, definition, now: true });
  return id;
}

async function historyOf(app, name) {
  const source = { kind: 'live', id: 'lab' };
  const range = { start: Date.now() - 3_600_000, end: Date.now() + 3_600_000 };
  return (await app.call('faults.history', { source, range })).find((one) => one.name === name);
}

test('an active fault shows on every screen, counts down, stops, and shows in the probes', async ({
  app,
}) => {
  const { page } = app;
  await app.enterLab();
  await expect(bar(app)).toHaveCount(0);
  await injectNow(app, 'cart-down', 'cartservice');
  await injectNow(app, 'mail-down', 'emailservice');
  const timer = bar(app).getByRole('listitem').filter({ hasText: 'cart-down' }).getByRole('timer');
  await expect(timer).toHaveText(/^(30:00|29:\d\d) left$/);
  for (const screen of ['Fault Injection', 'Archives']) {
    await page
      .getByRole('navigation', { name: 'Main' })
      .getByRole('link', { name: screen })
      .click();
    await expect(timer).toBeVisible();
  }
  await app.moveLabClock({ advance: 120 });
  await expect(timer).toHaveText(/^27:\d\d left$/);

  await app.goto('/dataMonitor/error/metric');
  const probes = page.getByRole('region', { name: 'Probes' });
  await expect(probes).toContainText(/front page.*Failed for about 2 min.*checkout/);
  await app.checkScreen('game-day');

  // A dialog keeps neither the mouse nor the keyboard from stopping a fault.
  await app.goto('/targets?add=1');
  await app.checkScreen('game-day-dialog');
  await app.button('Stop cart-down').click();
  await expect(bar(app).getByRole('listitem')).toHaveText([/mail-down/]);
  await page.keyboard.press('Control+Shift+Period');
  await expect(bar(app)).toHaveCount(0);
  await page.getByRole('dialog').getByRole('button', { name: 'Cancel' }).click();
  const { start, duration } = await historyOf(app, 'cart-down');
  expect(duration).toBeLessThan(600);

  await app.moveLabClock({ advance: 300 });
  await app.goto(`/dataMonitor/evidence?from=${start}&to=${start + duration * 1000}`);
  const lane = page.getByRole('group', { name: 'Probe checkout' });
  await expect(lane).toContainText('Failed for about');
  await expect(lane.locator('.probe-failed').first()).toBeVisible();
  await app.checkScreen('game-day-evidence');
});

test('signing out, stopping the lab and quitting ask first, and then undo the fault', async ({
  launch,
}) => {
  const app = await launch();
  await app.enterLab();
  await injectNow(app, 'cart-down', 'cartservice');
  await app.answerWith('Cancel');
  const closeWindow = () =>
    app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close());
  await app.call('session.signOut');
  await app.call('lab.stop');
  await closeWindow();
  await expect.poll(async () => (await app.questions()).length).toBe(3);
  expect((await app.questions())[2].detail).toBe('cart-down (simulated lab)');
  expect(await app.call('app.state')).toMatchObject({
    session: { profileId: 'lab' },
    lab: { state: 'running' },
  });
  await expect(bar(app)).toContainText('cart-down');

  await app.answerWith('Stop and Leave');
  await app.call('session.signOut');
  await expect(bar(app)).toHaveCount(0);
  await app.enterLab();
  await injectNow(app, 'mail-down', 'emailservice');
  await app.moveLabClock({ advance: 10 });
  const exited = once(app.electron.process(), 'exit');
  await closeWindow();
  await exited;

  const again = await launch();
  await again.call('lab.enter');
  expect((await historyOf(again, 'mail-down')).duration).toBeLessThan(600);
});

test('the window tells what a probe did, what cannot be undone, and what a crash left', async ({
  app,
  scratch,
}) => {
  test.skip(...ON_WINDOWS);
  const system = await startProcessTarget(scratch, IMPATIENT);
  const options = { home: join(scratch, 'lab-home'), args: ['--target', system.path] };
  let lab = await runLab(options);
  try {
    await lab.post('/chaosmesh/inject', freezeForm({ name: 'left-behind' }));
    await expect.poll(system.worker.isFrozen).toBe(true);
    await lab.kill();
    lab = await runLab(options);
    await app.connect(lab.url, lab.apiKey, 'Staging');
    const notices = app.page.getByRole('alert', { name: 'Fault notices' });
    await expect(notices).toContainText(/left-behind.*Left by an earlier run.*no longer in place/);
    expect(system.worker.isFrozen()).toBe(false);

    await lab.post(
      '/chaosmesh/inject',
      freezeForm({ name: 'too-much', app: 'web', pods: ['web'] }),
    );
    await expect(notices).toContainText(/too-much.*Stopped by the probe front page/);
    system.jam(true);
    await lab.post('/chaosmesh/inject', freezeForm({ name: 'stuck', command: 'sticky' }));
    await expect(bar(app).getByRole('timer')).toContainText('left');
    await app.button('Stop stuck').click();
    await expect(bar(app).getByRole('alert')).toContainText('may still be in place');
    await app.checkScreen('game-day-notices');

    system.jam(false);
    await app.button('Stop all').click();
    await expect(bar(app)).toHaveCount(0);
    await app.button('Dismiss').click();
    await expect(notices).toHaveCount(0);

    await lab.post('/chaosmesh/inject', freezeForm({ name: 'watched' }));
    await expect.poll(system.worker.isFrozen).toBe(true);
    await lab.post('/chaosmesh/inject', freezeForm({ name: 'dud', command: 'broken' }));
    await expect(notices).toContainText('dud');
    await app.goto('/faultInjection');
    const card = app.page.locator('.fault-card.failed[data-name=dud]');
    // Unlike a click, a key does not wait for the page to be drawn.
    await expect(app.page.locator('.time-grid')).toHaveAttribute('aria-busy', 'false');
    await expect(card).toBeVisible();
    await card.press('Enter');
    await expect(app.page.getByRole('dialog')).toContainText(/Failed.*false ended with status 1/);
    await app.checkScreen('game-day-panel');
    await app.button('Stop watched').click();
    await expect.poll(system.worker.isFrozen).toBe(false);
  } finally {
    system.jam(false);
    await lab.stop('SIGTERM');
    system.end();
  }
});

test('SIGTERM asks nothing, and undoes the fault of a target that is not in view', async ({
  app,
  scratch,
}) => {
  test.skip(...ON_WINDOWS);
  const system = await startProcessTarget(scratch);
  try {
    await freezeInApp(app, system);
    await app.call('lab.enter');
    await expect(bar(app)).toContainText(/box-17 · two processes.*left/);
    expect(system.worker.isFrozen()).toBe(true);

    await app.answerWith('Cancel');
    const main = app.electron.process();
    main.kill('SIGTERM');
    await expect.poll(() => main.exitCode).toBe(0);
    expect(system.worker.isFrozen()).toBe(false);
  } finally {
    system.end();
  }
});

test('what a crash left is undone even if the target’s lab may not start', async ({
  launch,
  scratch,
}) => {
  test.skip(...ON_WINDOWS);
  const system = await startProcessTarget(scratch);
  try {
    const app = await launch();
    const id = await freezeInApp(app, system);
    await expect(bar(app)).toContainText('left');
    const processes = await app.electron.evaluate(({ app }) => app.getAppMetrics());
    const killed = app.electron.waitForEvent('close');
    execFileSync('kill', ['-KILL', ...processes.map(({ pid }) => `${pid}`)]);
    await killed;
    const metrics = { kind: 'prometheus', url: system.web.url, auth: { bearerEnv: 'TOKEN' } };
    system.write({ name: 'renamed', faults: undefined, metrics });
    expect(system.worker.isFrozen()).toBe(true);

    const again = await launch();
    await expect(again.page.getByRole('alert')).toContainText(
      /No value is saved for TOKEN.*two processes.*no longer in place: freeze-worker/,
    );
    expect(system.worker.isFrozen()).toBe(false);
    system.write();
    await again.call('targets.enter', { id, consent: null });
    const range = { start: 0, end: Date.now() };
    await expect
      .poll(() => again.call('gameDay.outcomes', { profileId: id, range }))
      .toMatchObject([{ result: 'recovered', failure: null, observed: { pods: ['box-17'] } }]);
  } finally {
    system.end();
  }
});
