import { nearClockChange } from '@contract/testing/zones';
import { HOUR, MINUTE } from '@contract/time';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addDays, dayOf, isDay, monthStart, spanOfDays, weeksFrom } from './days';
import { MIN_CARD_HEIGHT, placeCards } from './placeCards';

const SEEDED = { seed: 11, numRuns: 200 };
const formats = {};
const dateIn = (time, timeZone) =>
  (formats[timeZone] ??= new Intl.DateTimeFormat('sv', { timeZone })).format(time);
const spans = fc.array(
  fc.record({
    minutes: fc.integer({ min: -1500, max: 1500 }),
    duration: fc.oneof(fc.constantFrom(0, 0.5, 60), fc.nat(7200), fc.nat(200_000)),
  }),
  { maxLength: 25, size: 'max' },
);

/** Checks the cards of a day near a clock change, for faults around that day. */
function forEveryLayout(check) {
  fc.assert(
    fc.property(nearClockChange, spans, ({ zone, time }, drawn) => {
      const day = dayOf(time, zone);
      const span = spanOfDays(day, day, zone);
      const faults = drawn.map(({ minutes, duration }) => ({
        start: time + minutes * MINUTE,
        duration,
      }));
      check({ zone, day, span, faults, cards: placeCards(faults, span) });
    }),
    SEEDED,
  );
}

test('a day runs from its first local moment to the next day, in any zone', () => {
  forEveryLayout(({ zone, day, span: { start, end } }) => {
    const dates = [start - 1, start, end - 1, end].map((time) => dateIn(time, zone));
    expect(dates).toEqual([addDays(day, -1), day, day, addDays(day, 1)]);
  });
});

test('a fault has one card on each day that it runs, and none on any other', () => {
  forEveryLayout(({ zone, day, faults, cards }) => {
    const running = faults.filter(
      ({ start, duration }) =>
        dateIn(start, zone) <= day && dateIn(start + Math.max(0, duration * 1000 - 1), zone) >= day,
    );
    expect(cards).toHaveLength(running.length);
    expect(new Set(cards.map(({ fault }) => fault))).toEqual(new Set(running));
  });
});

test('cards stay inside the day, cover their time and are large enough to click', () => {
  forEveryLayout(({ span, cards }) => {
    const y = (time) =>
      Math.round(((Math.min(Math.max(time, span.start), span.end) - span.start) / HOUR) * 80);
    for (const { fault, top, height, lane, lanes } of cards) {
      const [from, to] = [y(fault.start), y(fault.start + fault.duration * 1000)];
      expect(height).toBe(Math.max(MIN_CARD_HEIGHT, to - from));
      expect(top).toBe(Math.min(from, y(span.end) - height));
      expect(top >= 0 && lane < lanes).toBe(true);
    }
  });
});

test('no card covers another, and one on its own is full width', () => {
  forEveryLayout(({ cards }) => {
    for (const card of cards) {
      const beside = cards.filter(
        (other) =>
          other !== card &&
          other.top < card.top + card.height &&
          card.top < other.top + other.height,
      );
      expect(
        beside.filter(({ lane, lanes }) => lane === card.lane || lanes !== card.lanes),
      ).toEqual([]);
      if (beside.length === 0) expect(card.lanes).toBe(1);
    }
  });
});

test('days of a clock change last 23 and 25 hours', () => {
  const hours = ['2025-03-09', '2025-11-02'].map((day) => {
    const { start, end } = spanOfDays(day, day, 'America/New_York');
    return (end - start) / HOUR;
  });
  expect(hours).toEqual([23, 25]);
});

test('weeks run from Sunday, and only real dates are days', () => {
  expect(weeksFrom('2025-01-01', 1)).toEqual([
    '2024-12-29',
    '2024-12-30',
    '2024-12-31',
    '2025-01-01',
    '2025-01-02',
    '2025-01-03',
    '2025-01-04',
  ]);
  expect(monthStart('2025-01-31', 1)).toBe('2025-02-01');
  expect(['2024-02-29', '2025-02-29', '2025-13-01', 'today', ''].filter(isDay)).toEqual([
    '2024-02-29',
  ]);
});
