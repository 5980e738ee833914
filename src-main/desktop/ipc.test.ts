import { CHANNELS } from '@contract/app/bridge';
import { Failure } from '@contract/failure';
import { ipcMain } from 'electron';
import { expect, test, vi } from 'vitest';
import { dispatchTo } from './dispatch';
import { answerCalls } from './ipc';
import { log } from './log';
import { APP_ORIGIN } from './window';

vi.mock('electron', () => ({ ipcMain: { handle: vi.fn(), on: vi.fn() } }));

function listen(handler = () => 'copied') {
  const mainFrame = { origin: APP_ORIGIN };
  const window = { isDestroyed: () => false, webContents: { mainFrame } };
  const [copy, onDrop, logged] = [vi.fn(handler), vi.fn(), []];
  for (const level of ['warn', 'error']) {
    vi.spyOn(log, level).mockImplementation((text) => logged.push(`${level} ${text}`));
  }
  answerCalls(window, dispatchTo({ 'app.copy': copy }), onDrop);
  const event = { senderFrame: mainFrame };
  const listener = (method, channel) => method.mock.calls.findLast(([one]) => one === channel)[1];
  return {
    ...{ window, event, copy, onDrop, logged },
    call: (...args) => listener(ipcMain.handle, CHANNELS.call)(event, ...args),
    drop: (paths) => listener(ipcMain.on, CHANNELS.drop)(event, paths),
  };
}

test('a handler gets only the members that its call declares', async () => {
  const { call, copy } = listen();
  expect(await call('app.copy', { text: 'a', more: 1 })).toEqual({ ok: true, value: 'copied' });
  expect(copy.mock.calls).toEqual([[{ text: 'a' }]]);
});

test.each([
  ['an inner frame', ({ event }) => (event.senderFrame = { origin: APP_ORIGIN })],
  ['a frame that has gone', ({ event }) => (event.senderFrame = null)],
  ['another origin', ({ event }) => (event.senderFrame.origin = 'file://')],
  ['a closed window', ({ window }) => (window.isDestroyed = () => true)],
])('%s can neither call nor drop', async (_case, change) => {
  const door = listen();
  change(door);
  expect((await door.call('app.copy', { text: 'a' })).failure.code).toBe('invalid-input');
  door.drop(['/a']);
  expect([door.copy.mock.calls, door.onDrop.mock.calls]).toEqual([[], []]);
});

test.each([
  ['constructor', null, 'unknown call'],
  [['app.copy'], { text: 'a' }, 'unknown call'],
  ['app.copy', { text: ['hunter2'] }, 'text '],
  ['app.copy', undefined, 'expected object'],
])('the call %j with %j is refused, and its input is not logged', async (name, input, reason) => {
  const { call, copy, logged } = listen();
  expect((await call(name, input)).failure).toEqual({
    code: 'invalid-input',
    params: { reason: expect.stringContaining(reason) },
  });
  expect([copy.mock.calls, logged]).toEqual([[], [expect.not.stringContaining('hunter2')]]);
});

test.each([
  ['trace-not-found', new Failure('trace-not-found', { id: 'ab' }), [/^warn app.copy: .* ab\.$/]],
  ['unexpected', new TypeError('a mistake'), [/^error app.copy: TypeError: a mistake\n\s+at /]],
  ['cancelled', AbortSignal.abort().reason, []],
])('a failure crosses as the code %s, and is logged by its kind', async (code, error, lines) => {
  const { call, logged } = listen(() => Promise.reject(error));
  const result = structuredClone(await call('app.copy', { text: 'a' }));
  expect(result).toMatchObject({ ok: false, failure: { code } });
  expect(logged).toEqual(lines.map((line) => expect.stringMatching(line)));
});

test('only a list of paths counts as a drop', () => {
  const { drop, onDrop } = listen();
  for (const paths of [[], [''], '/a', [7], ['/a', '/b']]) drop(paths);
  expect(onDrop.mock.calls).toEqual([[['/a', '/b']]]);
});
