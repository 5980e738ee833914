import { z } from 'zod';
import type { Fault } from './faults';
import { floorSeconds } from '../time';

export const strengthSchema = z.record(z.string(), z.union([z.string(), z.number()]));

export type FaultIdentity = Pick<Fault, 'id' | 'strength'>;

export const identityOf = ({ id, strength }: FaultIdentity): FaultIdentity => ({
  ...(id !== undefined && { id }),
  ...(strength && { strength }),
});

/** The lists that a ground truth file gains, with an entry for each row. None without a campaign. */
export function identityLists(rows: FaultIdentity[]): Record<string, unknown[]> {
  if (rows.every(({ id }) => id === undefined)) return {};
  return {
    fault_id: rows.map(({ id }) => id ?? null),
    fault_strength: rows.map(({ strength }) => strength ?? null),
  };
}

/** What `known` says of the fault that hit a pod. Servers state whole seconds. */
export function findIdentity(
  known: Fault[],
  row: { timestamp: unknown; type: unknown; pod: unknown },
): FaultIdentity {
  const isSame = ({ start, type, pods }: Fault): boolean =>
    floorSeconds(start) === row.timestamp && type === row.type && pods.some((p) => p === row.pod);
  return identityOf(known.find(isSame) ?? {});
}
