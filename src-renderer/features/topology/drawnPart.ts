// What is drawn of a map that is too large to draw whole.
import { failuresOf, type Dependency, type Service, type ServiceMap } from './serviceMap';

const callsOf = ({ figures }: Dependency): number => figures?.calls ?? 0;
const latencyOf = ({ figures }: Dependency): number => figures?.latency ?? 0;

/** The failing, the slow and the busy take turns, so that many of one kind hide none of another. */
function mostRelevant({ services }: ServiceMap, dependencies: Dependency[]): Dependency[] {
  const faulted = new Set(services.filter(({ faults }) => faults.length).map(({ name }) => name));
  const slowestOf = new Map<string, number>();
  for (const one of dependencies) {
    slowestOf.set(one.caller, Math.max(slowestOf.get(one.caller) ?? 0, latencyOf(one)));
  }
  const scores: ((dependency: Dependency) => number)[] = [
    (one) => 2 * Number(faulted.has(one.callee)) + Number(faulted.has(one.caller)),
    failuresOf,
    (one) => failuresOf(one) / Math.max(1, callsOf(one)),
    latencyOf,
    // Where the time is spent, and not only waited for.
    (one) => latencyOf(one) - (slowestOf.get(one.callee) ?? 0),
    callsOf,
  ];
  const rankings = scores.map((score) =>
    dependencies
      .filter((one) => score(one) > 0)
      .sort((a, b) => score(b) - score(a) || callsOf(b) - callsOf(a)),
  );
  const inTurns = dependencies.flatMap((_, rank) =>
    rankings.flatMap((ranked) => ranked[rank] ?? []),
  );
  return [...new Set([...inTurns, ...dependencies])];
}

function withServicesOf(
  map: ServiceMap,
  dependencies: Dependency[],
  isKept: (service: Service) => boolean,
): ServiceMap {
  const linked = new Set(dependencies.flatMap(({ caller, callee }) => [caller, callee]));
  const services = map.services.filter((service) => linked.has(service.name) || isKept(service));
  return { ...map, services, dependencies };
}

/** The `limit` most telling dependencies and the faulted services, then others where there is room. */
export function drawnPart(map: ServiceMap, limit: number): ServiceMap {
  if (map.services.length <= limit && map.dependencies.length <= limit) return map;
  const dependencies = mostRelevant(map, map.dependencies).slice(0, limit);
  const wanted = new Set(
    withServicesOf(map, dependencies, ({ faults }) => faults.length > 0).services,
  );
  const room = Math.max(0, limit - wanted.size);
  const others = new Set(map.services.filter((service) => !wanted.has(service)).slice(0, room));
  return withServicesOf(map, dependencies, (service) => wanted.has(service) || others.has(service));
}

/** Adds a service with up to `limit` of its callers and callees. It is `part` if they are all there. */
export function withNeighbours(
  map: ServiceMap,
  part: ServiceMap,
  chosen: Service | null,
  limit: number,
): ServiceMap {
  if (!chosen) return part;
  const own = map.dependencies.filter(({ caller, callee }) =>
    [caller, callee].includes(chosen.name),
  );
  const added = mostRelevant(map, own)
    .slice(0, limit)
    .filter((one) => !part.dependencies.includes(one));
  if (added.length === 0 && part.services.includes(chosen)) return part;
  const kept = new Set([...part.services, chosen]);
  return withServicesOf(map, [...part.dependencies, ...added], (service) => kept.has(service));
}
