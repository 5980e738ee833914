import { expect, test } from 'vitest';
import { T0 } from '../../library/testing/exports';
import { rowsOf } from '../../library/testing/results';
import { storeOf } from '../../library/testing/stores';

const PLAIN = { logs: [{ time: T0, message: 'a' }], spans: [{ id: 's' }] };
const RICH = {
  'app.jsonl': `{"time":${T0 + 1},"msg":"b","trace_id":"u","namespace":"shop"}\n`,
  'text.log': `${new Date((T0 + 2) * 1000).toISOString()} INFO c\n`,
  'zipkin.json': JSON.stringify([
    {
      traceId: 'u',
      id: 'v',
      name: 'get',
      timestamp: (T0 + 9) * 1e6,
      duration: 1,
      tags: { k: '1' },
    },
  ]),
};

test('a plain row reads the same with or without richer rows beside it', async () => {
  const [plain, mixed] = [await storeOf(PLAIN), await storeOf({ ...PLAIN, files: RICH })];
  const views = 'SELECT view_name FROM duckdb_views() WHERE NOT internal ORDER BY 1';
  expect(await rowsOf(plain, views)).toEqual(
    ['log_attributes', 'logs', 'spans'].map((name) => ({ view_name: name })),
  );
  expect(await rowsOf(mixed, views)).toEqual([]);
  for (const [table, first] of [
    ['logs', 'position = 0'],
    ['spans', "span_id = 's'"],
  ]) {
    const sql = `SELECT COLUMNS(lambda name: name NOT IN ('rowid', 'place')) FROM ${table} WHERE ${first}`;
    const rows = await rowsOf(plain, sql);
    expect(rows).toHaveLength(1);
    expect(rows).toEqual(await rowsOf(mixed, sql));
  }
  const rich = 'SELECT trace_id, namespace FROM logs WHERE position = 1';
  expect(await rowsOf(mixed, rich)).toEqual([{ trace_id: 'u', namespace: 'shop' }]);
});

test('JSON lines fill every column but those that they cannot', async () => {
  const store = await storeOf({ files: { 'app.jsonl': RICH['app.jsonl'] } });
  const added = (table) =>
    rowsOf(
      store,
      `SELECT column_name AS name FROM (DESCRIBE ${table})
       EXCEPT SELECT column_name FROM (DESCRIBE plain_${table}) EXCEPT SELECT 'rowid'`,
    );
  expect(await added('logs')).toEqual([{ name: 'log_id' }]);
  expect(await added('log_attributes')).toEqual([{ name: 'attributes' }]);
  expect(
    await rowsOf(
      store,
      `SELECT log_id, trace_id, namespace, attributes, fields || chr(10) AS line
       FROM logs JOIN log_attributes USING (place)`,
    ),
  ).toEqual([
    { log_id: null, trace_id: 'u', namespace: 'shop', attributes: null, line: RICH['app.jsonl'] },
  ]);
});
