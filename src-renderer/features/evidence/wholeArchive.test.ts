import { expect, test } from 'vitest';
import { isWholeArchive } from './wholeArchive';

const summary = { range: { start: 10_000, end: 20_000 }, faults: [{ start: 5000, duration: 60 }] };

test.each([
  ['the whole archive', 10_000, 20_000, true],
  ['a range zoomed out beyond it', 0, 90_000, true],
  ['a part of it', 10_000, 19_000, false],
  ['a fault that outlasts it', 5000, 65_000, false],
])('%s', (_name, start, end, expected) => {
  expect(isWholeArchive({ start, end }, summary)).toBe(expected);
});
