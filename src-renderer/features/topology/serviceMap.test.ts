import { expect, test } from 'vitest';
import { busiestPart, toServiceMap } from './serviceMap';

const figures = (calls, errors = 0) => ({ calls, errors, latency: 1 });
const edge = (callee, istio, spans = null) => ({
  caller: 'web',
  callee,
  istio,
  spans,
  tcpBytes: null,
});
const mapOf = (edges, faults = []) => {
  const services = ['web', ...edges.map(({ callee }) => callee)].map((name) => ({
    name,
    spans: 1,
  }));
  return toServiceMap({ services, edges }, faults);
};

test('istio gives the figures, unless spans alone saw the calls or saw more errors', () => {
  const { dependencies } = mapOf([
    edge('a', figures(10, 2), figures(12)),
    edge('b', null, figures(5)),
    edge('c', figures(10), figures(8, 3)),
  ]);
  expect(dependencies.map(({ figures }) => [figures.witness, figures.calls])).toEqual([
    ['istio', 10],
    ['spans', 5],
    ['spans', 8],
  ]);
});

test('a faulted service is shown even without traffic, also when the map is cut', () => {
  const map = mapOf([edge('a', figures(1)), edge('b', figures(9))], [{ service: 'down' }]);
  expect(busiestPart(map, 10)).toBe(map);
  expect(busiestPart(map, 1).services.map(({ name }) => name)).toEqual(['b', 'down', 'web']);
});

test('only a range with no data at all gets the fixed graph', () => {
  const fixed = toServiceMap({ services: [], edges: [] }, []);
  expect([fixed.isFixed, fixed.services.length, fixed.dependencies.length]).toEqual([true, 10, 14]);
  expect(mapOf([])).toMatchObject({ isFixed: false, dependencies: [] });
});
