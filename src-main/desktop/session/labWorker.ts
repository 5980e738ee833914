import { Failure } from '@contract/failure';
import { STOP_SIGNALS } from '../../jobs/stopSignals';
import { labOptionsFromEnv, READER_SCRIPT, startLab, targetLabFolder } from '../../server';
import { findHome } from '../../storage/home';
import type { TargetLaunch } from './targetLaunch';
import { serve } from '../workers/serve';

let lab: Awaited<ReturnType<typeof startLab>> | undefined;

/** Ctrl+C reaches this process too, and must leave main the time to have its faults undone. */
const ignore = (): void => undefined;

const methods = {
  /** Returns its address. */
  async start(target: TargetLaunch | null): Promise<string> {
    if (target) for (const signal of STOP_SIGNALS) process.on(signal, ignore);
    const home = findHome();
    const system = target
      ? { dataDir: targetLabFolder(home, target.file.path), target: { ...target, home } }
      : { dataDir: home.lab };
    lab ??= await startLab({
      ...labOptionsFromEnv(process.env),
      ...system,
      port: 0,
      readerScript: READER_SCRIPT,
    });
    return lab.url;
  },
  issueOwnerKey(): string {
    if (!lab) throw new Failure('lab-stopped');
    return lab.issueOwnerKey('desktop');
  },
  async close(): Promise<void> {
    try {
      await lab?.close();
    } finally {
      for (const signal of STOP_SIGNALS) process.off(signal, ignore);
    }
  },
};
export type LabMethods = typeof methods;

serve(methods);
