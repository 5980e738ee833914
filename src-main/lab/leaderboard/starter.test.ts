import { expect, test } from 'vitest';
import { BUILT_IN_ALGORITHMS } from '../../algorithms';
import { startBench } from '../testing/bench';

test('the starter ranks every built-in algorithm, and a second call adds nothing', async () => {
  const lab = await startBench();
  const starter = await lab.leaderboard.starter();
  expect(await lab.leaderboard.starter()).toEqual(starter);
  expect(starter.records.map(({ typeId }) => typeId)).toEqual([1, 2, 3]);

  const datasets = await lab.collected();
  const tested = datasets.find(({ id }) => id === starter.datasetId);
  expect(tested.details).toMatchObject({ origin: 'starter', simulated: true, failure: null });

  const rows = [];
  for (const { id, typeId } of starter.records) {
    rows.push(...(await lab.ranked(id)));
    const medals = await lab.leaderboard.medals(typeId);
    expect(medals.some((row) => Object.values(row.byIndicator)[0].gold === 1)).toBe(true);
  }
  expect(rows.map(({ details }) => details.algorithmName).sort()).toEqual(
    BUILT_IN_ALGORITHMS.map(({ name }) => name).sort(),
  );
  for (const { details } of rows) {
    expect(details).toMatchObject({
      status: 'finished',
      blind: true,
      simulated: true,
      overlap: null,
      datasetHash: tested.details.hash,
      judgement: { selfReported: false },
    });
    expect(new Set(details.judgement.cases.map(({ fault }) => fault.type)).size).toBe(7);
  }
}, 600_000);
