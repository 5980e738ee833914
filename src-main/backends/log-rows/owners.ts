import { serviceOf } from '@contract/telemetry/serviceName';
import { HOUR, timeRange, type Clock, type TimeRange } from '@contract/time';
import type { Origin } from '../../store/model';
import type { RowFilter } from '../backend';
import { discoveryOf } from '../discovery';
import type { Discovery } from '../parts';

/** What `discover` and `check` look at. */
export const lastHour = (now: Clock): TimeRange => timeRange(now() - HOUR, now());

const isPodName = (host: string): boolean => /-[a-z\d]{5}$/.test(host) && serviceOf(host) !== host;

/**
 * The origin that store/ingest/buildLogs.ts gives a row, so that a filter means the same before and
 * after an import. `file` is what `originOfPath` makes of the row's file.
 */
export function ownerOf(stated: Origin, file: Origin = {}): Origin {
  const host = stated.node !== undefined && isPodName(stated.node) ? stated.node : undefined;
  const isFilesPod = file.namespace !== undefined || serviceOf(file.pod ?? '') === stated.service;
  const known = stated.pod ?? host ?? (isFilesPod ? file.pod : undefined);
  const pod = known ?? stated.service ?? file.pod;
  return {
    service: stated.service ?? (pod && serviceOf(pod)),
    pod,
    node: host === undefined ? stated.node : undefined,
    namespace: stated.namespace ?? file.namespace,
  };
}

export const passes = ({ service = '', pod = '' }: Origin, filter: RowFilter): boolean =>
  (filter.services?.includes(service) ?? true) && (filter.pods?.includes(pod) ?? true);

export const passesNothing = ({ services, pods }: RowFilter): boolean =>
  services?.length === 0 || pods?.length === 0;

/** A line without a pod counts under its service's name, as in the store. */
export const discoveryOfLogs = (owners: Origin[]): Discovery =>
  discoveryOf(
    owners.map(({ service, pod = service }) => ({ service, pod })),
    [],
  );
