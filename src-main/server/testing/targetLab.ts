import { expect, onTestFinished } from 'vitest';
import { targetLabFolder } from '..';
import { readTarget } from '../../backends/target';
import { createPlatformClient } from '../../client';
import { scratchFolder } from '../../testing/files';
import { startTestLab } from './lab';
import { freezeForm, startProcessTarget } from './processTarget';

export const eventually = (read) => expect.poll(read, { timeout: 20_000, interval: 50 });

export async function ownerClient({ url: baseUrl, apiKey: secret }) {
  const client = createPlatformClient({ baseUrl, credential: { scheme: 'apikey', secret } });
  return { ...client, capabilities: await client.accounts.capabilities() };
}

/** Real processes, and a way to start labs on them. `skipTo` puts the schedule's clock ahead. */
export async function targetBench(probeOptions = {}) {
  const folder = scratchFolder();
  const system = await startProcessTarget(folder, probeOptions);
  onTestFinished(system.end);
  const home = { data: scratchFolder() };
  let offset = 0;
  const now = () => Date.now() + offset;

  async function startLab({ maxCampaignWait, ...options } = {}) {
    const file = await readTarget(system.path);
    const lab = await startTestLab({
      dataDir: targetLabFolder(home, file.path),
      clock: now,
      target: { file, home, secrets: {}, maxCampaignWait },
      ...options,
    });
    const client = await ownerClient(lab);
    const always = () => ({ start: 0, end: now() + 86_400_000 });
    return {
      ...lab,
      client,
      inject: (changes) => lab.post('/chaosmesh/inject', freezeForm(changes)),
      history: () => client.faults.history(always()),
      outcomes: () => client.gameDay.outcomes(always()),
      status: () => client.gameDay.status(),
      untilActive: () =>
        eventually(async () => (await client.gameDay.status()).active[0]?.phase).toBe('active'),
    };
  }
  return {
    ...system,
    folder,
    home,
    startLab,
    now,
    skipTo: (time) => void (offset = time - Date.now()),
  };
}
