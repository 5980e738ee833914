import { DAY, HOUR, millis, MINUTE, timeRange } from '@contract/time';
import { packedFaults } from '../../backends/simulated/seededHistory';
import type { ShopWindow } from '../runner/jobProtocol';

export const MAX_WINDOW_DURATION = DAY;

/** Each is a shop of its own on a day of its own, and so the same in every lab. */
const SCENARIOS = {
  sample: { seed: 101, day: 6, quietMinutes: 4, faults: 1 },
  training: { seed: 102, day: 7, quietMinutes: 10, faults: 7 },
  test: { seed: 103, day: 8, quietMinutes: 10, faults: 7 },
};
export type Scenario = keyof typeof SCENARIOS;

export function scenarioWindow(scenario: Scenario): ShopWindow {
  const { seed, day, quietMinutes, faults } = SCENARIOS[scenario];
  const start = Date.UTC(2025, 0, day, 9);
  const { firings, end } = packedFaults(seed, millis(start + quietMinutes * MINUTE), faults);
  return { seed, origin: millis(start - HOUR), firings, range: timeRange(start, end) };
}
