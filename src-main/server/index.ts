import { createHmac } from 'node:crypto';
import { Failure } from '@contract/failure';
import { millis, systemClock } from '@contract/time';
import { kubeContextOf } from '../backends/target';
import { Credentials } from './accounts/credentials';
import { OWNER_ID, Users } from './accounts/users';
import { clockRoute, LabClock } from './clock';
import { createEvaluationService, type EvaluationService } from './evaluationService';
import { isLoopback } from './http/hosts';
import { serve } from './http/server';
import type { LabOptions } from './options';
import { labRoutes, type LabParts } from './routes';
import { Database } from './store/database';
import { loadIdentity } from './identity';
import { shopSystem } from './system';
import { targetSystem } from './targetSystem';
import { Reader } from './telemetry/reader/Reader';

export { labOptionsFromEnv, READER_SCRIPT, type LabOptions } from './options';
export { targetLabFolder } from './targetLabFolder';

export interface Lab {
  url: string;
  /** Makes a new API key for the owner. Only its hash is kept, so it cannot be read again. */
  issueOwnerKey(label: string): string;
  /**
   * Undoes a target's active faults, ends open calls and running tasks, and frees the port and the
   * data folder. Having done all that, it rejects if a fault could not be undone.
   */
  close(): Promise<void>;
}

export async function startLab(options: LabOptions): Promise<Lab> {
  const { port = 0, host = '127.0.0.1', allowHosts = [], target } = options;
  const clockControl = Boolean(options.clockControl) && !target;
  if (clockControl && ![host, ...allowHosts].every(isLoopback)) {
    throw new Failure('lab-clock-control-exposed');
  }

  const pinned = target && { ...target, kubeContext: await kubeContextOf(target.file) };
  const database = Database.open(options.dataDir);
  try {
    const { clock, evaluation, reader, dataId, ...parts } = assemble(database, {
      ...options,
      target: pinned,
    });
    const { credentials, schedule, now } = parts;
    schedule.fireDue();
    await evaluation.recover();
    const server = await serve({
      host,
      port,
      allowHosts,
      now,
      dataId,
      routes: [
        ...labRoutes(parts).map((route) => reader?.takeOver(route) ?? route),
        ...evaluation.routes,
        ...(clockControl ? [clockRoute(clock)] : []),
      ],
      identify: (header) => credentials.identify(header),
    });
    parts.start();
    // The first screen should not wait for it to load.
    reader?.start();
    evaluation.start();
    let closing: Promise<void> | undefined;
    return {
      url: server.url,
      issueOwnerKey: (label) => credentials.issueKey(OWNER_ID, label),
      close: () =>
        (closing ??= parts
          .close()
          .finally(() => server.close())
          .finally(() => reader?.close())
          .finally(() => evaluation.close())
          .finally(() => database.close())),
    };
  } catch (error) {
    database.close();
    throw error;
  }
}

function assemble(
  database: Database,
  options: LabOptions,
): LabParts & {
  clock: LabClock;
  evaluation: EvaluationService;
  reader: Reader | null;
  dataId: string;
} {
  const { dataDir, smtp, target, readerScript, clock: source = systemClock } = options;
  const identity = loadIdentity(database, {
    dataDir,
    seed: options.seed,
    now: millis(Math.floor(source())),
    hasTarget: target !== undefined,
  });
  const clock = new LabClock(database, source);
  const system = target
    ? targetSystem(database, { ...target, dataDir }, clock.now)
    : shopSystem(database, identity, clock.now);
  const { windows, now } = system;
  const users = new Users(database, clock.now);
  const setUp = target
    ? { target: { ...target, secrets: { ...target.secrets } } }
    : { shop: { seed: identity.seed, origin: identity.origin } };
  return {
    ...system,
    database,
    clock,
    smtp,
    users,
    reader: readerScript === undefined ? null : new Reader(readerScript, setUp, system),
    // An edited target may read other sources.
    dataId: createHmac('sha256', identity.tokenSecret)
      .update(`data id\n${target?.file.text ?? ''}${target?.kubeContext ?? ''}`)
      .digest('hex')
      .slice(0, 32),
    credentials: new Credentials(database, users, identity.tokenSecret, clock.now),
    evaluation: createEvaluationService({ database, users, windows, now }, options),
  };
}
