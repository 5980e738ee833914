import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { groundTruthJson } from '../../library/testing/exports';
import { INCIDENT, writeIncidentFolder } from '../../cli/examples/incident';
import { fileOf, rowsOf } from '../../library/testing/results';
import { storeOfPaths } from '../../library/testing/stores';
import { Store } from '../../store/store';
import { scratchFolder } from '../../testing/files';
import { collect } from './collect';
import { ensureStore } from './stores';
import { treeIn } from './tree';

test('a data set made from any files keeps their links in its store, and no label there', async () => {
  const [data, scratch] = [scratchFolder(), scratchFolder()];
  const labels = await fileOf(
    groundTruthJson([{ time: INCIDENT.fault.start, pod: 'ledger' }]),
    'labels.json',
  );
  const source = { archive: [await writeIncidentFolder(scratchFolder()), labels] };
  const facts = await collect({ source, signals: ['log'], data }, scratch);
  expect(facts).toMatchObject({
    faults: [{ service: 'ledger' }],
    signals: expect.arrayContaining(['log', 'trace', 'metric']),
  });

  const store = await Store.open(await ensureStore(data, scratch), scratch);
  onTestFinished(() => store.close());
  expect(store.summary.faults).toEqual([]);
  expect(await rowsOf(store, 'SELECT count(span_id) AS linked FROM logs')).toEqual([
    { linked: 3 * INCIDENT.requests },
  ]);

  expect(await readFile(join(treeIn(data), 'trace/trace.csv'), 'utf8')).toContain(',request,500,');
  const series = 'SELECT name, service, type FROM series ORDER BY ALL';
  expect(await rowsOf(await storeOfPaths([join(treeIn(data), 'metric')]), series)).toEqual(
    await rowsOf(store, series),
  );
});
