import type { Clock } from '@contract/time';
import type { Backend } from '../backends/backend';
import { simulatedBackend } from '../backends/simulated/backend';
import type { OpenTarget } from '../backends/target';
import { Firings } from './faults/firings';
import { Schedule } from './faults/schedule';
import type { GameDay } from './gameDay/gameDay';
import { shopGameDay } from './gameDay/shopGameDay';
import type { Database } from './store/database';
import type { Identity } from './identity';
import { shopWindows, type Windows } from './telemetry/windows';

/** What a lab drives: the simulated shop, or a target. */
export interface System {
  /** Null for the shop. */
  target: OpenTarget | null;
  backend: Backend;
  firings: Firings;
  schedule: Schedule;
  gameDay: GameDay;
  windows: Windows;
  now: Clock;
  /** Nothing is injected or probed before this. */
  start: () => void;
  /** Undoes what is active. */
  close: () => Promise<void>;
}

export function shopSystem(database: Database, { seed, origin }: Identity, clock: Clock): System {
  const firings = new Firings(database);
  // No timer is needed: telemetry is computed on demand, so a firing only has to be on record
  // before anyone learns that its time has come.
  const now: Clock = () => schedule.fireDue();
  const backend = simulatedBackend({ seed, origin }, firings, now);
  const schedule: Schedule = new Schedule(database, backend.faults, clock);
  return {
    target: null,
    backend,
    firings,
    schedule,
    gameDay: shopGameDay(backend, firings, now),
    windows: shopWindows(backend, firings),
    now,
    start: () => undefined,
    close: () => Promise.resolve(),
  };
}
