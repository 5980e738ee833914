import { pipeline, Readable } from 'node:stream';
import { constants, createZstdCompress } from 'node:zlib';
import type { Clock } from '@contract/time';
import { z } from 'zod';
import type { LogFilter, ReadContext } from '../../backends/backend';
import { openRows, readAllMetrics } from '../../backends/rowStreams';
import type { Telemetry } from '../../backends/target';
import { ROWS_TYPE, type Rows, type TimedSpan } from '../../formats/rows';
import type { Batches } from '../../jobs/streams';
import { parse, type Answer } from '../http/answers';
import { readRange } from '../http/ranges';
import { heavyGet, type HeavyRoute, type ReadCall } from '../http/route';
import { MAX_ROW_EXPORT_DURATION, readSteps } from './queries';
import { relayingFailures } from './wire';

/**
 * Compressing rows is quicker than passing them whole from process to process, even within one
 * machine. Each batch is sent at once.
 */
const QUICK_ZSTD = {
  flush: constants.ZSTD_e_flush,
  chunkSize: 2 ** 18,
  params: { [constants.ZSTD_c_compressionLevel]: 1 },
};

const chartSchema = z.object({
  metric_name: z.string(),
  pods: z.string().transform((list) => [...new Set(list.split(','))]),
});
const traceSchema = z.object({ trace_id: z.string() });

const repeated = z.union([z.string().transform((one) => [one]), z.array(z.string())]).optional();
const namesSchema = z.object({ metric_name: repeated });
const filterSchema = z.object({ service: repeated, pod: repeated, text: z.string().optional() });

function readFilter(query: unknown): LogFilter {
  const { service: services, pod: pods, text } = parse(filterSchema, query);
  return { services, pods, text };
}

/** Telemetry in the shape of the store's model. No rows is no failure. */
export function rowRoutes(backend: Telemetry, now: Clock): HeavyRoute[] {
  /** An error that is no gap drops the connection, and leaves the rows without their end. */
  async function rows<Name extends keyof Rows>(
    name: Name,
    { signal, acceptsZstd }: ReadCall,
    read: (context: ReadContext) => Batches<Rows[Name]>,
  ): Promise<Answer> {
    const text = await openRows(name, read, { signal, isSimulated: backend.simulated !== null });
    const body = Readable.from(text, { objectMode: false });
    const headers = { 'content-type': ROWS_TYPE };
    if (!acceptsZstd) return { status: 200, headers, body };
    const packed = pipeline(body, createZstdCompress(QUICK_ZSTD), () => undefined);
    return { status: 200, headers: { ...headers, 'content-encoding': 'zstd' }, body: packed };
  }

  async function* spansOfTrace(id: string): Batches<TimedSpan> {
    const spans = await backend.spans.trace(id);
    if (spans.length > 0) yield spans;
  }

  const handlers: Record<string, (call: ReadCall) => Promise<Answer>> = {
    '/rows/logs': (call) => {
      const range = readRange(call.query, MAX_ROW_EXPORT_DURATION);
      const filter = readFilter(call.query);
      return rows('logs', call, (context) => backend.logs.read(range, filter, context));
    },
    '/rows/spans': (call) => {
      const range = readRange(call.query, MAX_ROW_EXPORT_DURATION);
      const { services, pods } = readFilter(call.query);
      return rows('spans', call, (context) =>
        backend.spans.read(range, { services, pods }, context),
      );
    },
    '/rows/trace': (call) => {
      const id = parse(traceSchema, call.query).trace_id;
      return rows('spans', call, () => spansOfTrace(id));
    },
    '/rows/metrics': (call) => {
      const { range, step } = readSteps(call.query, now());
      const { services, pods } = readFilter(call.query);
      const filter = { services, pods, step };
      const names = parse(namesSchema, call.query).metric_name;
      return rows('points', call, (context) =>
        readAllMetrics(backend, range, { ...filter, names }, context),
      );
    },
    '/rows/podmetrics': (call) => {
      const { range, step } = readSteps(call.query, now());
      const { metric_name: name, pods } = parse(chartSchema, call.query);
      const filter = { name, step, pods };
      return rows('points', call, (context) => backend.podMetrics.read(range, filter, context));
    },
  };
  return Object.entries(handlers).map(([path, handle]) => heavyGet(path, relayingFailures(handle)));
}
