import { expect, test } from 'vitest';
import { withColumn, withSignal } from './columnMap';

const map = {
  signal: 'spans',
  columns: { time: 'at', duration: 'took', service: '' },
  durationUnit: 'ms',
};

test('a column has one role, and a role can be cleared', () => {
  expect(withColumn(map, 'end', 'took').columns).toStrictEqual({
    time: 'at',
    end: 'took',
    service: '',
  });
  expect(withColumn(map, 'service').columns).toStrictEqual({ time: 'at', duration: 'took' });
});

test('another signal keeps only the roles that it has', () => {
  expect(withSignal(map, 'logs')).toStrictEqual({
    signal: 'logs',
    columns: { time: 'at', service: '' },
  });
});

test('the titles have one role, and only in a table with a column for each series', () => {
  const panel = { signal: 'metrics', columns: { time: 'at', service: '@titles' } };
  expect(withColumn(panel, 'pod', '@titles').columns).toStrictEqual({ time: 'at', pod: '@titles' });
  expect(withColumn(panel, 'value', 'cart').columns).toStrictEqual({ time: 'at', value: 'cart' });
  expect(withSignal(panel, 'logs').columns).toStrictEqual({ time: 'at' });
});
