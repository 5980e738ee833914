// The process of `Reader`. It runs the lab's heavy routes on telemetry of its own.
import { Readable } from 'node:stream';
import { millis, SECOND, type Clock } from '@contract/time';
import type { Firing } from '../../../backends/backend';
import type { Telemetry } from '../../../backends/target';
import { explain } from '../../http/explain';
import type { HeavyRoute } from '../../http/route';
import { exportRoutes, listedFirings } from '../exportRoutes';
import { monitoringRoutes } from '../monitoringRoutes';
import { rowRoutes } from '../rowRoutes';
import { simulateRoute } from '../simulateRoute';
import type { Numbered, Order, Read, ReaderSetUp, Reply } from './protocol';

interface OpenRead {
  cancel: AbortController;
  chunks?: AsyncIterator<Buffer, undefined>;
}

/** As the lab last told them. The past never changes, so a newer state serves an older read too. */
const firings: Firing[] = [];
let latest = millis(0);
const now: Clock = () => latest;

const reads = new Map<number, OpenRead>();

async function telemetryOf(setUp: ReaderSetUp): Promise<Telemetry> {
  if ('target' in setUp) {
    const { openTarget } = await import('../../../backends/target');
    return openTarget(setUp.target.file, setUp.target).telemetry;
  }
  const { shopWith } = await import('../../../backends/simulated');
  const { shopTelemetry } = await import('../../../backends/simulated/backend');
  const { SHOP_INVENTORY } = await import('../../../backends/simulated/inventory');
  return {
    ...shopTelemetry(shopWith(setUp.shop, firings), setUp.shop, now),
    inventory: () => Promise.resolve(SHOP_INVENTORY),
  };
}

async function routesOf(setUp: ReaderSetUp): Promise<HeavyRoute[]> {
  const telemetry = await telemetryOf(setUp);
  return [
    ...monitoringRoutes(telemetry, now),
    ...exportRoutes(telemetry, listedFirings(firings), now),
    ...rowRoutes(telemetry, now),
    simulateRoute,
  ].filter((route): route is HeavyRoute => route.isHeavy === true);
}

async function open(id: number, asked: Read, routes: Promise<HeavyRoute[]>): Promise<Reply> {
  const read: OpenRead = { cancel: new AbortController() };
  const { signal } = read.cancel;
  reads.set(id, read);
  latest = asked.now;
  firings.length = 0;
  for (const firing of asked.firings) firings.push(firing);

  const route = (await routes).find(({ path }) => path === asked.path);
  const { body, ...head } = await Promise.try(() => {
    if (!route) throw new Error(`The reader has no route ${asked.path}`);
    const { query, json, acceptsZstd } = asked;
    return route.handle({ query, json: () => json, acceptsZstd, signal });
  }).catch((error: unknown) => explain(error, route));
  if (!(body instanceof Readable)) return { answer: { ...head, body } };
  // The next pull meets an error too.
  body.on('error', (error) => signal.aborted || console.error(error));
  if (signal.aborted) body.destroy();
  signal.addEventListener('abort', () => body.destroy());
  read.chunks = body[Symbol.asyncIterator]();
  return { answer: head };
}

async function pull(id: number): Promise<Reply> {
  const next = await reads
    .get(id)
    ?.chunks?.next()
    .catch(() => undefined);
  return next ? { chunk: next.value ?? null } : {};
}

function close(id: number): void {
  reads.get(id)?.cancel.abort();
  reads.delete(id);
}

process.once('message', (setUp: ReaderSetUp) => {
  const routes = routesOf(setUp);
  process.on('message', ({ id, ...order }: Numbered<Order>) => {
    if ('close' in order) {
      close(id);
      return;
    }
    void ('open' in order ? open(id, order.open, routes) : pull(id)).then((reply) => {
      if (process.connected) process.send?.({ id, ...reply }, () => undefined);
    });
  });
});

// The lab has closed or died. Reads get a moment to remove their files. A normal exit would then
// wait for a running query.
process.on('disconnect', () => {
  for (const id of reads.keys()) close(id);
  setTimeout(() => process.kill(process.pid, 'SIGKILL'), SECOND).unref();
});
