import { randomBytes } from 'node:crypto';
import { Failure } from '@contract/failure';
import { HOUR, type Millis } from '@contract/time';
import { createOwner } from './accounts/users';
import { Firings } from './faults/firings';
import { HISTORY_LENGTH, seededHistory } from '../backends/simulated/seededHistory';
import { SHOP_MODEL_VERSION } from '../backends/simulated';
import type { Database } from './store/database';

const DEFAULT_SEED = 1;

/** What is fixed at a lab's first start. */
export interface Identity {
  seed: number;
  origin: Millis;
  modelVersion: number;
  tokenSecret: Uint8Array;
  hasTarget: 0 | 1;
}

interface Request {
  dataDir: string;
  seed: number | undefined;
  now: Millis;
  hasTarget: boolean;
}

/** Reads the lab's identity. In an empty database it first founds the lab. */
export function loadIdentity(database: Database, request: Request): Identity {
  const identity = database.get(
    `SELECT seed, origin, model_version AS modelVersion, token_secret AS tokenSecret,
       has_target AS hasTarget FROM lab`,
  ) as Identity | undefined;
  if (!identity) {
    found(database, request);
    return loadIdentity(database, request);
  }

  const { dataDir: path, seed = identity.seed } = request;
  if (Boolean(identity.hasTarget) !== request.hasTarget) {
    throw new Failure(identity.hasTarget ? 'lab-folder-target' : 'lab-folder-simulated', { path });
  }
  if (identity.hasTarget) return identity;
  if (identity.modelVersion > SHOP_MODEL_VERSION) throw new Failure('newer-format', { path });
  if (identity.modelVersion < SHOP_MODEL_VERSION) {
    throw new Failure('lab-model-retired', { path, stored: identity.modelVersion });
  }
  if (seed !== identity.seed) {
    throw new Failure('lab-seed-differs', { path, seed, stored: identity.seed });
  }
  return identity;
}

function found(database: Database, { seed = DEFAULT_SEED, now, hasTarget }: Request): void {
  // The spare hour gives the oldest rates something to look back on.
  const origin = now - (now % HOUR) - HISTORY_LENGTH - HOUR;
  database.transaction(() => {
    database.run(
      `INSERT INTO lab (id, seed, origin, model_version, token_secret, has_target)
       VALUES (1, ?, ?, ?, ?, ?)`,
      seed,
      origin,
      SHOP_MODEL_VERSION,
      randomBytes(32),
      Number(hasTarget),
    );
    createOwner(database, now);
    if (hasTarget) return;
    const firings = new Firings(database);
    for (const firing of seededHistory(seed, now)) firings.add(firing);
  });
}
