import type { Fault } from './faults';
import { MINUTE, SECOND } from '../time';

/** AIOpsArena starts a fault up to a minute late, and its cluster then takes a moment. */
export const LATEST_START = 2 * MINUTE;
/** The clocks of a server and its cluster differ a little. */
const EARLIEST_START = 10 * SECOND;

/** AIOpsArena's ground truth has no names, and a target's may name pods that replaced ours. */
export const confirms = (record: Fault, planned: Fault): boolean =>
  (record.id === undefined || planned.id === undefined || record.id === planned.id) &&
  record.start >= planned.start - EARLIEST_START &&
  record.start <= planned.start + LATEST_START &&
  record.type === planned.type &&
  (record.name === undefined
    ? record.pods.some((pod) => planned.pods.includes(pod))
    : record.name === planned.name && record.service === planned.service);
