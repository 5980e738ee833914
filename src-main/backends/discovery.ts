import type { TimedSpan } from '../formats/rows';
import type { Call, Origin } from '../store/model';
import type { Discovery } from './parts';

/** Only stated pods count. A host's name is none: many services may share it. */
export function discoveryOf(origins: Origin[], calls: Call[]): Discovery {
  const services = [...Map.groupBy(origins, ({ service }) => service)].flatMap(([name, own]) =>
    name ? { name, pods: [...new Set(own.flatMap(({ pod }) => pod ?? []))].sort() } : [],
  );
  const distinct = new Map(calls.map((call) => [JSON.stringify([call.caller, call.callee]), call]));
  return {
    services: services.sort((a, b) => (a.name < b.name ? -1 : 1)),
    calls: [...distinct.values()],
  };
}

/** Between the services of one trace. */
export function callsIn(trace: TimedSpan[]): Call[] {
  const services = new Map(trace.map(({ spanId, service }) => [spanId, service]));
  return trace.flatMap(({ parentId = '', service: callee }) => {
    const caller = services.get(parentId);
    return caller && callee && caller !== callee ? { caller, callee } : [];
  });
}
