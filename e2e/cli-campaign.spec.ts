import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { FREEZE, journalFiles, startService } from '../src-main/backends/safety/testing/service';
import { ON_WINDOWS } from '../src-main/testing/systems';
import { expect, test } from './support/app';
import { startArena } from './support/cli';
import { commandLineFor } from './support/experiment';

test.skip(...ON_WINDOWS);

test('campaigns run from the command line, and end when they are told to', async ({ scratch }) => {
  const cart = await startService();
  const faults = {
    kind: 'commands',
    services: { cart: { pid: cart.pid } },
    templates: { freeze: FREEZE },
  };
  const { run, stop, labels, file, zip, home } = commandLineFor(scratch, { faults });
  const words = (text) => text.split(' ');
  const shop = words(
    'campaign --template cpu --app cartservice --duration 30s --cool-down 30s --before 1m',
  );

  /** Starts two freezes, and waits for the first. */
  async function onTarget() {
    const flags = words('--template all --app all --repeats 2 --duration 10m --before 0s --json');
    const child = startArena(['campaign', '--target', file, '--out', zip, ...flags], { home });
    let stdout = '';
    let stderr = '';
    child.stdout.on('data', (text) => (stdout += text));
    child.stderr.on('data', (text) => (stderr += text));
    const ended = once(child, 'close').then(([code]) => ({ code, ...JSON.parse(stdout) }));
    await expect.poll(() => stderr).toContain('is active');
    return { child, ended };
  }
  const stoppedEarly = {
    code: 1,
    outcome: 'stopped',
    faults: [{ result: 'stopped' }, { result: 'skipped' }],
  };

  try {
    await test.step('with no lab, the plan of a dry run becomes a labelled zip', async () => {
      const wrong = await run(...shop, '--load', '90..30', '--dry-run');
      expect(wrong).toMatchObject({ code: 2, stderr: expect.stringContaining('--load: Use one') });
      const plan = JSON.parse(
        (await run(...shop, '--load', '30,90', '--dry-run', '--json')).stdout,
      );
      expect(plan.faults.map(({ strength }) => strength.load).sort()).toEqual([30, 90]);
      const made = await run(...shop, '--load', '30,90', '--out', zip);
      expect(made.code, made.stderr).toBe(0);
      expect(await labels()).toEqual(plan.faults);
      rmSync(zip);
    });

    await test.step('Ctrl+C undoes the fault, and saves what has run', async () => {
      const { child, ended } = await onTarget();
      expect(cart.isFrozen()).toBe(true);
      child.kill('SIGINT');
      const result = await ended;
      expect(result).toMatchObject(stoppedEarly);
      expect([cart.isFrozen(), journalFiles(home)]).toEqual([false, []]);
      expect(await labels()).toMatchObject([{ id: result.faults[0].id, type: 'freeze' }]);
    });

    await test.step('so does arena stop', async () => {
      const { ended } = await onTarget();
      const { json } = await stop();
      const result = await ended;
      expect(result).toMatchObject(stoppedEarly);
      expect(json).toEqual({ stopped: [result.faults[0].id], campaigns: ['campaign'] });
      expect(cart.isFrozen()).toBe(false);
    });
  } finally {
    await cart.stop();
  }
});
