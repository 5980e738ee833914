import { hasCode } from '@contract/failure';
import type { Simulation } from '@contract/faults/simulation';
import type { Signal } from '@contract/telemetry/manifest';
import { MINUTE, SECOND, type TimeRange } from '@contract/time';
import { z } from 'zod';
import type { WorkContext } from '../../jobs/work';
import { ENDPOINTS, type Endpoint } from '../endpoints';
import type { Call, Transport } from '../http/transport';
import { checked, rangeQuery } from '../wire';
import { fetchZip, type ZipContents } from './fetchZip';

const SOURCES: Record<Signal, { exporter: Endpoint; search?: Endpoint }> = {
  faults: { exporter: ENDPOINTS.exportFaults },
  logs: { exporter: ENDPOINTS.exportLogs, search: ENDPOINTS.logs },
  traces: { exporter: ENDPOINTS.exportTraces, search: ENDPOINTS.traces },
  metrics: { exporter: ENDPOINTS.exportMetrics },
};

export const stepSchema = z.int('The step must be whole seconds').positive();

export interface SignalRequest {
  signal: Signal;
  range: TimeRange;
  /** Seconds between metric points. */
  step: number;
  /** Asks a lab for a shop made of this, in place of its own. */
  simulation?: Simulation;
}

/** Downloads one export to `path`. Null when the server has no rows and so sends no zip. */
export async function fetchSignal(
  transport: Transport,
  { signal, range, step, simulation }: SignalRequest,
  path: string,
  context: WorkContext,
): Promise<ZipContents | null> {
  const { exporter, search } = SOURCES[signal];
  const query = rangeQuery(range);
  const call: Call = {
    ...context,
    query: signal === 'metrics' ? { ...query, step: checked(stepSchema, step) } : query,
    // AIOpsArena pauses at least a second for each five minutes before it sends a byte.
    extraMillis: Math.min(Math.floor((range.end - range.start) / (5 * MINUTE)), 8640) * 5 * SECOND,
  };
  if (simulation) {
    const simulated = { ...call, query: { ...call.query, signal }, json: simulation };
    return fetchZip(transport, ENDPOINTS.simulate, simulated, path);
  }
  try {
    return await fetchZip(transport, exporter, call, path);
  } catch (error) {
    if (hasCode(error, 'no-data')) return null;
    // An empty range crashes the export just as a dead store does. The search tells them apart.
    const crashed = search && hasCode(error, 'server-crashed');
    if (crashed && (await findsNothing(transport, search, { query, signal: context.signal }))) {
      return null;
    }
    throw error;
  }
}

async function findsNothing(transport: Transport, search: Endpoint, call: Call): Promise<boolean> {
  try {
    const rows = await transport.data(search, z.array(z.unknown()), { ...call, maxBytes: 4096 });
    return rows.length === 0;
  } catch (error) {
    if (hasCode(error, 'no-data')) return true;
    if (hasCode(error, 'answer-too-large', 'server-crashed')) return false;
    throw error;
  }
}
