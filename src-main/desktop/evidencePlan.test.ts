import { expect, test } from 'vitest';
import { planFetch } from './evidencePlan';

const ORIGIN = Date.UTC(2025, 2, 1);
const at = (minute) => ORIGIN + minute * 60_000;
const minutes = (from, to) => ({ start: at(from), end: at(to) });
const LATER = at(5000);

test('a short window is fetched with five minutes on either side', () => {
  expect(planFetch(minutes(0, 1), [], LATER)).toEqual({
    window: minutes(0, 1),
    ongoing: false,
    fetched: [minutes(-5, 6)],
    skipped: null,
  });
});

test('no request is longer than 15 minutes, and only a longer window loses its middle', () => {
  expect(planFetch(minutes(0, 15), [], LATER)).toMatchObject({
    fetched: [minutes(-5, 10), minutes(10, 20)],
    skipped: null,
  });
  expect(planFetch(minutes(0, 600), [], LATER)).toMatchObject({
    fetched: [minutes(-5, 10), minutes(595, 605)],
    skipped: minutes(10, 595),
  });
});

test('nothing is asked of the future, or of what the source no longer keeps', () => {
  expect(planFetch(minutes(0, 60), [], at(2) + 400)).toEqual({
    window: minutes(0, 2),
    ongoing: true,
    fetched: [minutes(-5, 2)],
    skipped: null,
  });
  expect(planFetch(minutes(30, 31), [], at(0))).toMatchObject({ ongoing: false, fetched: [] });
  expect(planFetch(minutes(0, 1), [], at(15 * 24 * 60)).fetched).toEqual([]);
});

test('when faults fill the minutes before, the last calm stretch is fetched too', () => {
  const faults = [minutes(-30, -20), minutes(-19, -2), minutes(0, 1)];
  expect(planFetch(minutes(0, 1), faults, LATER).fetched).toEqual([
    minutes(-35, -30),
    minutes(-5, 6),
  ]);
});
