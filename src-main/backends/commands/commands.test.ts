import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { commandsSchema, listCommands } from '@contract/targets/commands';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { scratchFolder } from '../../testing/files';
import { identify } from '../safety/processId';
import { FREEZE, guardPids, startService } from '../safety/testing/service';
import { commandsDriver } from '.';
import { IS_WINDOWS } from '../../testing/systems';
import { GuardFolder } from './guardFolder';
import { signalledPids } from './programs';

const until = (look) => vi.waitUntil(look, { timeout: 60_000, interval: 20 });
const sh = (script, ...args) => ['sh', '-c', script, 'sh', ...args];
const LOGGED = { start: sh('echo start >> log'), stop: sh('echo stop >> log') };
const ORDER = {
  name: 'one',
  service: 'cart',
  pods: ['cart'],
  effect: { template: 'command', command: 'it' },
  duration: 60_000,
};

beforeEach(({ skip }) => skip(IS_WINDOWS, 'The commands are those of Unix'));

function setUp(it, cart = null, options = {}) {
  const folder = scratchFolder();
  const section = commandsSchema.parse({ kind: 'commands', services: { cart }, templates: { it } });
  const driver = commandsDriver(section, { folder, stateFolder: folder, ...options });
  const read = (name) =>
    existsSync(join(folder, name)) ? readFileSync(join(folder, name), 'utf8') : '';
  const reach = (plan, phase) =>
    until(async () => {
      const state = await driver.observe(plan);
      return state.phase === phase && state;
    });
  async function begin(order = {}) {
    const plan = JSON.parse(JSON.stringify(await driver.prepare({ ...ORDER, ...order })));
    await driver.start(plan);
    return plan;
  }
  async function killGuard() {
    const pid = guardPids(folder).at(-1);
    process.kill(pid, 'SIGKILL');
    await until(() => !identify(pid));
  }
  return { folder, driver, read, reach, begin, killGuard };
}

async function service() {
  const started = await startService();
  onTestFinished(started.stop);
  return started;
}

test('a process is frozen and thawed, and the state says when', async () => {
  const { pid, isFrozen } = await service();
  const { driver, begin, reach } = setUp(FREEZE, { pid, pod: 'cart-7' });
  expect(await driver.inventory()).toMatchObject({
    services: [{ name: 'cart', pods: ['cart-7'] }],
    commands: ['it'],
  });
  const before = Date.now();
  const plan = await begin({ pods: ['cart-7'] });
  const { start } = await reach(plan, 'active');
  expect([isFrozen(), start >= before]).toEqual([true, true]);
  expect(await driver.leftovers()).toEqual([{ name: 'one', handle: plan }]);
  const asked = Date.now();
  const state = await driver.stop(plan);
  expect(state).toMatchObject({ phase: 'ended', pods: ['cart-7'], start });
  expect([isFrozen(), state.end >= asked, await driver.leftovers()]).toEqual([false, true, []]);
});

test('values stay text, are filled once, and secrets are kept from the commands', async () => {
  vi.stubEnv('LOGS_TOKEN', 'hunter2');
  vi.stubEnv('ARENA_API_KEY', 'hunter3');
  vi.stubEnv('ARENA_SMTP_URL', 'smtps://lab:hunter4@mail.example');
  vi.stubEnv('DOCKER_HOST', 'kept');
  const text = `a b; $(touch made) $& '{service}' *`;
  const start = sh('printf "%s\\n" "$@" > args; env > env', '{text}', '{service}:{n}', '{{Id}}');
  const options = { secretNames: ['LOGS_TOKEN'] };
  const { driver, begin, reach, read } = setUp({ ...LOGGED, start }, { text, n: 0 }, options);
  const plan = await begin();
  await reach(plan, 'active');
  await driver.stop(plan);
  expect(read('args')).toBe(`${text}\ncart:0\n{{Id}}\n`);
  expect(read('env')).toContain('DOCKER_HOST=kept');
  expect(read('env')).not.toMatch(/hunter|ELECTRON_RUN_AS_NODE/);
});

test('the braces of a shell, of curl and of JSON are no placeholders', () => {
  const start = ['x', '${HOME}', '%{http_code}', '{"a":1}', '{}', '{constructor}'];
  const [filled] = listCommands({ services: { a: null }, templates: { it: { start, stop: [] } } });
  expect(filled).toMatchObject({ argv: start, missing: ['constructor'] });
});

test.each([
  [{ stop: ['echo', '{pid}'] }, 'command-value-missing'],
  [{ stop: ['no-such-program'] }, 'command-program-missing'],
  [{ start: ['./plain'] }, 'command-program-missing'],
])('%j is found by the check, and never started', async (steps, code) => {
  const { driver, folder, read } = setUp({ ...LOGGED, ...steps });
  writeFileSync(join(folder, 'plain'), '');
  await expect(driver.check()).rejects.toMatchObject({ code });
  await expect(driver.prepare(ORDER)).rejects.toMatchObject({ code });
  expect(read('log')).toBe('');
});

test.each([
  [{ service: 'other' }, 'command-service-not-listed'],
  [{ service: 'constructor' }, 'command-service-not-listed'],
  [{ pods: ['cart', 'other'] }, 'command-pod-not-listed'],
  [{ effect: { template: 'command', command: 'toString' } }, 'command-not-offered'],
  [{ effect: { template: 'pod' } }, 'command-not-offered'],
])('%j is not allowed', async (change, code) => {
  await expect(setUp(LOGGED).driver.prepare({ ...ORDER, ...change })).rejects.toMatchObject({
    code,
  });
});

test('the guard undoes a fault at its deadline, and nobody does so again', async () => {
  const { driver, begin, read, reach } = setUp(LOGGED);
  const plan = await begin({ duration: 200 });
  await until(() => read('log').includes('stop'));
  const state = await reach(plan, 'ended');
  expect(state.end - state.start).toBeGreaterThanOrEqual(195);
  expect(await Promise.all([driver.stop(plan), driver.stop(plan)])).toEqual([state, state]);
  expect(read('log')).toBe('start\nstop\n');
});

test('a fault that never started has nothing to undo', async () => {
  const { driver, read } = setUp(LOGGED);
  expect(await driver.stop(await driver.prepare(ORDER))).toMatchObject({ pods: [] });
  expect(read('log')).toBe('');
});

test.each([
  [{ start: sh('echo half done >&2; exit 3') }, 'sh ended with status 3: half done'],
  [{ start: sh('sleep 60; true'), timeout: '1s' }, 'sh was still running after 1 s.'],
])('a start that fails is undone, and never took hold: %j', async (steps, reason) => {
  const { driver, begin, reach, read } = setUp({ ...LOGGED, ...steps });
  const plan = await begin();
  await reach(plan, 'ended');
  expect(await driver.stop(plan)).toEqual({ phase: 'ended', pods: [], reason });
  expect(read('log')).toBe('stop\n');
});

const NOTE_IF_START_RUNS = sh('ps -o state= -p "$(cat pid)" | grep -v Z > alive; true');

test('the undo never overtakes a slow start', async () => {
  // It outlasts its grace, so an undo that did not wait would find it running.
  const start = sh('echo $$ > pid; sleep 60');
  const { driver, begin, read, folder } = setUp({ start, stop: NOTE_IF_START_RUNS });
  const plan = await begin();
  await until(() => read('pid'));
  await driver.stop(plan);
  expect([existsSync(join(folder, 'alive')), read('alive')]).toEqual([true, '']);
});

test('nor does the undo of a guard that replaces a killed one', async () => {
  const start = sh('echo $$ > pid; sleep 60');
  const { driver, begin, read, killGuard, folder } = setUp({ start, stop: NOTE_IF_START_RUNS });
  const plan = await begin();
  await until(
    () => read('pid') && new GuardFolder(join(folder, 'guards', plan.id)).progress.starter,
  );
  await killGuard();
  expect(await driver.stop(plan)).toMatchObject({ phase: 'ended', pods: [] });
  expect([existsSync(join(folder, 'alive')), read('alive')]).toEqual([true, '']);
});

test('a failing undo is reported, and works on a later try', async () => {
  const stop = sh('test -e fixed || { echo not yet >&2; exit 1; }');
  const { driver, begin, reach, folder } = setUp({ ...LOGGED, stop });
  const plan = await begin();
  await reach(plan, 'active');
  await expect(driver.stop(plan)).rejects.toThrow('sh ended with status 1: not yet');
  expect(await driver.observe(plan)).toMatchObject({ phase: 'active' });
  writeFileSync(join(folder, 'fixed'), '');
  expect(await driver.stop(plan)).toMatchObject({ phase: 'ended', pods: ['cart'] });
});

test('a killed guard is replaced, and two who then stop the fault undo it once', async () => {
  const { driver, begin, reach, read, killGuard, folder } = setUp(LOGGED);
  const plan = await begin();
  await reach(plan, 'active');
  await killGuard();
  expect(await driver.observe(plan)).toMatchObject({ phase: 'active' });
  expect(guardPids(folder).map((pid) => Boolean(identify(pid)))).toEqual([false, true]);
  await killGuard();
  await Promise.all([driver.stop(plan), driver.stop(plan)]);
  expect(read('log')).toBe('start\nstop\n');
});

test('a process that has gone needs no undo, and takes no new fault', async () => {
  const { pid, stop } = await service();
  const { driver, begin, reach } = setUp(FREEZE, { pid });
  const plan = await begin();
  await reach(plan, 'active');
  await stop();
  expect(await driver.stop(plan)).toMatchObject({ phase: 'ended' });
  expect(await driver.check()).toMatchObject([{ code: 'command-process-missing' }]);
  await expect(driver.prepare(ORDER)).rejects.toMatchObject({ code: 'command-process-missing' });
});

test.skipIf(process.platform !== 'linux')('a reused pid gets no signal', async () => {
  const { pid, isFrozen } = await service();
  const { driver, reach } = setUp(FREEZE, { pid });
  const plan = { ...(await driver.prepare(ORDER)), signalled: [{ pid, birth: 'earlier' }] };
  await driver.start(plan);
  await reach(plan, 'active');
  await driver.stop(plan);
  expect(isFrozen()).toBe(true);
});

test('a process that began after the file was saved is not the one that it names', async () => {
  const { pid } = await service();
  const { driver } = setUp(FREEZE, { pid }, { writtenAt: Date.now() - 600_000 });
  await expect(driver.prepare(ORDER)).rejects.toMatchObject({ code: 'command-process-newer' });
  expect(await driver.check()).toMatchObject([{ code: 'command-process-newer' }]);
  expect(await setUp(FREEZE, { pid }, { writtenAt: Date.now() }).driver.check()).toEqual([]);
  expect(signalledPids(['sudo', '-n', '/bin/kill', '-s', '19', '7'])).toEqual([7]);
});

test.skipIf(process.platform !== 'linux')('nor is one that took the pid just now', async () => {
  const { pid, isFrozen } = await service();
  const { driver, reach } = setUp(FREEZE, { pid });
  const plan = await driver.prepare(ORDER);
  await driver.start({ ...plan, aimedAt: [{ pid, birth: 'earlier' }] });
  expect(await reach(plan, 'ended')).toMatchObject({ reason: `The process ${pid} has ended.` });
  expect([plan.aimedAt, isFrozen()]).toEqual([[identify(pid)], false]);
});
