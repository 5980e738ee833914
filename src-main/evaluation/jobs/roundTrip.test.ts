import { appendFile, cp, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { DATASET_MANIFEST_NAME } from '../../library/datasetManifest';
import { groundTruthJson, T0, writeExportZip } from '../../library/testing/exports';
import { storeOfPaths } from '../../library/testing/stores';
import { Database, sqlText } from '../../store/database';
import { scratchFolder } from '../../testing/files';
import { findLeaks } from '../checks';
import { row } from '../scoring/testing/results';
import { collected } from './testing/collected';
import { treeIn } from './tree';
import { scenarioWindow } from './windows';

const linkedLog = (second) =>
  JSON.stringify({
    time: (T0 + second) * 1000,
    pod: 'web-0',
    msg: 'paid',
    trace_id: 'ab12',
    user: 'ada',
    is_anomaly: second > 30,
  });

/** AIOpsArena's export, whose last fault lies after its data, and logs with ids and attributes. */
const shop = async () => [
  await writeExportZip(join(scratchFolder(), 'shop.zip'), {
    metrics: [0, 60, 120].map((second) => ({ time: T0 + second, value: second })),
    faults: [
      { time: T0 + 30.5, pod: 'redis-cart-0', type: 'secret-type' },
      { time: T0 + 9000, pod: 'mail-0' },
    ],
    files: { 'web.jsonl': [10, 70].map(linkedLog).join('\n') },
  }),
];

const withoutSource = ({ archiveId, ...facts }) => facts;
const labelsIn = async (data) =>
  JSON.parse(await readFile(join(treeIn(data), 'groundtruth/groundtruth.json'), 'utf8'));

/** The export of a data set, unzipped. */
async function unzipped({ data }) {
  const folder = scratchFolder();
  await cp(treeIn(data), folder, { recursive: true });
  await cp(join(data, DATASET_MANIFEST_NAME), join(folder, DATASET_MANIFEST_NAME));
  return folder;
}

test('a data set holds its full rows without labels, and comes back the same from its export', async () => {
  const first = await collected(await shop());
  const database = await Database.inMemory(scratchFolder());
  const parquet = sqlText(join(treeIn(first.data), 'parquet/*.parquet'));
  const rows = await database
    .all(
      `SELECT to_json(one)::VARCHAR AS json FROM read_parquet(${parquet}, union_by_name = true) one`,
      [],
      z.any(),
    )
    .finally(() => database.close());
  expect(rows).toHaveLength(5);
  expect(rows.map(({ json }) => JSON.parse(json))).toContainEqual(
    expect.objectContaining({
      trace_id: 'ab12',
      attributes: expect.objectContaining({ user: 'ada' }),
    }),
  );
  expect(findLeaks(first.facts, 'rca')).toMatchObject([
    { kind: 'label-attribute', params: { names: 'is_anomaly' } },
  ]);
  expect(JSON.stringify(rows)).not.toMatch(/secret-type|redis/);

  const again = await collected([await first.exported()]);
  expect(withoutSource(again.facts)).toEqual(withoutSource(first.facts));
  expect(first.facts.faults).toMatchObject([{ start: (T0 + 30.5) * 1000, service: 'redis-cart' }]);
  const { summary } = await storeOfPaths([await again.exported()]);
  expect(summary).toMatchObject({ logs: { read: 2 }, metrics: { read: 3 }, problemCount: 0 });
  expect(summary.faults.map(({ service }) => service)).toEqual(['redis-cart', 'mail']);

  expect((await labelsIn(again.data)).service).toEqual(['redis']);
  for (const name of ['redis', 'redis-cart']) {
    expect(again.judge('rca', [row(name, name)], false).cases).toMatchObject([{ hit: true }]);
  }
});

test('a range of the lab keeps its range, which starts before its first row', async () => {
  const window = scenarioWindow('sample');
  const start = window.firings[0].start - 7000;
  const first = await collected({ ...window, range: { start, end: start + 15_000 } });
  const again = await collected([await first.exported()]);
  expect(withoutSource(again.facts)).toEqual(first.facts);
  expect(again.facts).toMatchObject({ simulated: true, range: { start } });
});

test('an edited export is read as edited, and says which file changed', async () => {
  const first = await collected(await shop());
  const folder = await unzipped(first);
  const metrics = 'metric/container/kpi_container_threads.csv';
  await appendFile(join(folder, metrics), `${T0 + 180},observe.frontend-0,container_threads,7\n`);
  await writeFile(
    join(folder, 'groundtruth/groundtruth.json'),
    groundTruthJson([{ pod: 'ads-0' }]),
  );
  const { summary } = await storeOfPaths([folder]);
  expect(summary).toMatchObject({
    range: { end: (T0 + 180) * 1000 },
    logs: { read: 2 },
    metrics: { read: 4 },
    faults: [{ service: 'ads' }],
    problems: [{ file: 'groundtruth/groundtruth.json' }, { file: metrics }],
  });
});
