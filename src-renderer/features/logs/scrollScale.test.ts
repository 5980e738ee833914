import { expect, test } from 'vitest';
import { ROW_HEIGHT, scrollScale } from './scrollScale';

const VIEW = 10 * ROW_HEIGHT;

test('a short list scrolls pixel for pixel', () => {
  const scale = scrollScale(100, VIEW);
  expect(scale).toMatchObject({ height: 100 * ROW_HEIGHT, isCompressed: false });
  expect(scale.topAt(45 * ROW_HEIGHT)).toBe(45);
  expect(scrollScale(3, VIEW).scrollTopOf(0)).toBe(0);
});

test('seven million rows fit an element, from the first to the last', () => {
  const scale = scrollScale(7_000_000, VIEW);
  expect(scale.height).toBeLessThan(2 ** 25 / 4);
  expect(scale.topAt(0)).toBe(0);
  expect(scale.topAt(scale.height - VIEW - 0.5)).toBe(6_999_990);
  expect(scale.topAt(scale.scrollTopOf(3_456_789))).toBeCloseTo(3_456_789);
});

test('revealing a row moves the list no further than needed', () => {
  const { reveal } = scrollScale(100, VIEW);
  expect([reveal(25, 20), reveal(19, 20), reveal(30, 20), reveal(99, 0)]).toEqual([20, 19, 21, 90]);
});
