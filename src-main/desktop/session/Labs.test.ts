import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { isRunning } from '../../storage/isRunning';
import { scratchFolder } from '../../testing/files';
import { log } from '../log';
import { buildWorker, utilityProcess } from '../testing/utilityProcess';
import { Keychain } from './Keychain';
import { Labs } from './Labs';

vi.mock('electron', () => import('../testing/utilityProcess'));
vi.mock('keytar', async () => ({ default: (await import('../testing/keytar')).keytar }));

beforeAll(() => buildWorker('labWorker', join(import.meta.dirname, 'labWorker.ts')));

test('the lab fails to start, starts, outlives a crash with its key, and stops', async () => {
  const home = scratchFolder();
  vi.stubEnv('ARENA_HOME', home);
  vi.spyOn(log, 'error').mockReturnValue();
  const states = [];
  const onFailure = vi.fn();
  const onChange = () => states.push(lab.status.state);
  const labs = new Labs(new Keychain(home), { onChange, onFailure });
  const lab = labs.simulated;
  onTestFinished(() => lab.stop());
  const pid = () => utilityProcess.children.at(-1).pid;
  await expect(lab.url()).rejects.toMatchObject({ code: 'lab-stopped' });

  const database = join(home, 'lab', 'lab.sqlite');
  mkdirSync(join(home, 'lab'));
  writeFileSync(database, 'not a database'.repeat(100));
  await expect(lab.start()).rejects.toThrow('lab.sqlite');
  expect([states.splice(0), labs.running()]).toEqual([['starting', 'stopped'], []]);
  rmSync(database);

  const [key, sameKey] = await Promise.all([lab.ownerCredential(), lab.ownerCredential()]);
  expect([sameKey, states.splice(0)]).toEqual([key, ['starting', 'running']]);

  process.kill(pid(), 'SIGKILL');
  await expect.poll(() => states, { timeout: 60_000 }).toEqual(['starting', 'running']);
  expect(await lab.ownerCredential()).toEqual(key);
  expect((await (await labs.running()[0].client()).accounts.info()).name).toBe('owner');

  // As when the app quits while the user is stopping the lab.
  void lab.stop();
  await lab.stop();
  expect([isRunning(pid()), lab.status.state]).toEqual([false, 'stopped']);
  expect(onFailure).not.toHaveBeenCalled();
});
