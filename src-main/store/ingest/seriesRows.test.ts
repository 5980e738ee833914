import { expect, test } from 'vitest';
import { originOfSeries } from './seriesRows';

test.each([
  [{ job: 'pay-metrics' }, 'pay'],
  [{ job: 'pay', endpoint: 'http' }, 'pay'],
  [{ job: 'pods' }, 'pay-metrics'],
  [{ job: 'pay-metrics', pod: 'solo' }, 'pay-metrics'],
  [{ job: 'pay-metrics', service_name: 'billing' }, 'billing'],
])('a scraped Service gives way to a generated pod: %o is of %s', (more, service) => {
  const labels = {
    service: 'pay-metrics',
    pod: 'pay-7d9f8b6c5d-x2k4p',
    namespace: 'prod',
    ...more,
  };
  expect(originOfSeries({ name: 'requests_total', labels }).service).toBe(service);
});

test('a series belongs to the pod that its exporter names, and not to the scraped one', () => {
  const labels = {
    pod: 'exporter-0',
    namespace: 'ops',
    exported_pod: 'cart-0',
    exported_namespace: 'shop',
  };
  expect(originOfSeries({ name: 'kube_pod_restarts_total', labels })).toEqual({
    service: 'cart',
    pod: 'cart-0',
    namespace: 'shop',
  });
});

test.each(['deployment', 'statefulset', 'daemonset'])(
  "a %s's series is not its exporter's",
  (kind) => {
    const labels = {
      job: 'kube-state-metrics',
      pod: 'kube-state-metrics-0',
      namespace: 'shop',
      [kind]: 'cart',
    };
    expect(originOfSeries({ name: `kube_${kind}_status_replicas`, labels })).toEqual({
      service: 'cart',
      pod: 'cart',
      namespace: 'shop',
    });
  },
);
