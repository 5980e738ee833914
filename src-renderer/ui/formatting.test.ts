import { expect, test } from 'vitest';
import * as formatting from './formatting';

const NOON = Date.UTC(2024, 5, 17, 12);

test('times are shown in the chosen zone and language', () => {
  expect(formatting.formatTime(NOON, 'Asia/Shanghai', 'zh', 'EEEE HH:mm')).toBe('星期一 20:00');
  expect(formatting.formatOffset('Asia/Kolkata', NOON)).toBe('UTC+5:30');
  expect(formatting.formatOffset('America/New_York', NOON)).toBe('UTC−4');
});

test.each([
  ['2024-06-17 20:00', 'Asia/Shanghai', NOON],
  [' 2024-6-17 12:00:01.5 ', 'UTC', NOON + 1500],
  // Skipped in the zone of this process, but not in the chosen one.
  ['2024-03-10 02:30:00', 'UTC', Date.UTC(2024, 2, 10, 2, 30)],
  ['2024-03-10 02:30:00', 'America/New_York', null],
  ['2024-02-30 00:00', 'UTC', null],
  ['2024-06-17 12:00:61', 'UTC', null],
  ['17/06/2024', 'UTC', null],
])('reads %j in %s', (text, zone, time) => {
  expect(formatting.parseWallTime(text, zone)).toBe(time);
});

test('numbers carry their units', () => {
  expect([0, 1023, 67_947_725].map(formatting.formatBytes)).toEqual(['0 B', '1,023 B', '64.8 MiB']);
  expect([17, 26_582, 999_900].map(formatting.formatMicros)).toEqual(['17 µs', '26.6 ms', '1 s']);
  expect(formatting.formatLength(5400, 'en')).toBe('1 h 30 min');
  expect(formatting.formatLength(1.5, 'zh')).toBe('1.5 秒');
});

test.each([
  [0, '0%', '0%', '0%'],
  [0.0004, '0.04%', '<0.1%', '<1%'],
  [0.4021, '40.2%', '40.2%', '40%'],
  [0.996, '99.6%', '99.6%', '>99%'],
  [0.9997, '>99.9%', '>99.9%', '>99%'],
  [1, '100%', '100%', '100%'],
])('a share of %s is rounded neither to none nor to all', (share, ...texts) => {
  const { formatShare, formatShortShare, formatWholeShare } = formatting;
  expect([formatShare(share), formatShortShare(share), formatWholeShare(share)]).toEqual(texts);
});
