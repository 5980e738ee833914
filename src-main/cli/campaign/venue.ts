import type { FailureData } from '@contract/failure';
import { labelOf, type Plan } from '@contract/faults/campaigns';
import type { Fault } from '@contract/faults/faults';
import { strengthText } from '@contract/faults/strengths';
import type { Manifest } from '@contract/telemetry/manifest';
import { warn } from '../output';
import type { PlanContext } from './plan';

/** A campaign that is over, whether whole or not. */
export interface Run {
  /** With the times and endings that it had. */
  plan: Plan;
  labels: Fault[];
  /** Why it ended early. */
  stop?: FailureData;
  /** Left out when nothing ran that is worth saving. */
  save?: (signal: AbortSignal) => Promise<Manifest>;
}

/** Where a campaign runs: the simulated shop, a target, or a server. */
export interface Venue extends PlanContext {
  /** Refuses a plan that could not be carried out, and changes nothing. */
  check: (plan: Plan) => unknown;
  /** The signal ends it early, with no fault left in place. */
  run: (plan: Plan, path: string, signal: AbortSignal) => Promise<Run>;
}

export const INTERRUPTED: FailureData = { code: 'campaign-interrupted', params: {} };

export function announceSlot({ slots }: Plan, index: number): void {
  const label = slots[index] && labelOf(slots[index]);
  const what = label
    ? `${label.id}: ${label.type} on ${label.service} ${strengthText(label.strength)}`
    : 'A control, without a fault';
  warn(`[${index + 1}/${slots.length}] ${what.trimEnd()}`);
}
