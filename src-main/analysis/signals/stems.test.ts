import { expect, test } from 'vitest';
import { learnStems } from './stems';

const run = (...patterns) => ({ logs: patterns.map((pattern) => ({ pattern })) });
const ASKED = 'INFO booking: asked for a seat on the train to';
const FOUND = 'INFO booking: found a seat';

test('lines that differ only in their data are one step, even if one value is usual', () => {
  const stemOf = learnStems(['Oslo', 'Oslo', 'Bergen'].map((to) => run(`${ASKED} ${to}`, FOUND)));
  const stems = ['Oslo', 'Bergen', 'Narvik'].map((to) => stemOf(`${ASKED} ${to}`));
  expect(new Set(stems).size).toBe(1);
  for (const other of ['INFO booking: sold out', 'ERROR booking: found a seat twice']) {
    expect([stems[0], stemOf(FOUND)]).not.toContain(stemOf(other));
  }
});
