import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../testing/files';
import { judgeRun } from '../scoring';
import { DATA_SET, fault, row } from '../scoring/testing/results';
import { giveLabels } from './labels';

const FAULTS = [fault(1, 'redis-cart', 'cpu'), fault(4, 'mail', 'http-abort')];

async function given(config, faults = FAULTS) {
  const folder = scratchFolder();
  await writeFile(join(folder, 'config.yaml'), config);
  const path = join(folder, 'origin_data/groundtruth/groundtruth.json');
  const listed = await giveLabels(folder, faults, folder);
  const hits = (result, blind = false) =>
    judgeRun({ ...DATA_SET, faults: listed, type: 'rca', blind, result }).cases.map(
      ({ hit }) => hit,
    );
  return { hits, labels: existsSync(path) ? JSON.parse(await readFile(path, 'utf8')) : null };
}

test("a package that asks gets AIOpsArena's labels, and may answer in them", async () => {
  const { labels, hits } = await given('server_labels: true');
  expect(labels).toMatchObject({ service: ['redis'], cmdb_id: ['redis-cart-0'] });
  expect(hits([row('redis', 'redis')])).toEqual([true, false]);
  expect(hits([{ case: 'case-1', top1: 'redis' }], true)).toEqual([true, false]);
});

test('any other keeps the labels of the data set', async () => {
  const { labels, hits } = await given('blind: false');
  expect(labels).toBeNull();
  expect(hits([{ case: 'case-1', top1: 'redis' }], true)).toEqual([false, false]);
});

test('a name that stands for several services finds its case, but is no answer', async () => {
  const faults = [fault(1, 'ts-food', 'cpu'), fault(4, 'ts-seat', 'cpu')];
  const { hits } = await given('server_labels: true', faults);
  expect(hits([row('ts', 'ts'), row('ts-seat', 'ts')])).toEqual([false, true]);
});
