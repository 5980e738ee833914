import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isWireDuration, parseDuration, toWireDuration } from './duration';

test.each([
  ['5m', '5m'],
  [' 500ms ', '500ms'],
  ['1h30m', '5400s'],
  ['1.5s', '1500ms'],
  ['1.1h', '3960s'],
  ['007s', '7s'],
  ['200', null],
  ['-5s', null],
  ['x5s', null],
  ['5s;', null],
  ['0.5ms', null],
  ['99999999999999999999h', null],
  ['', null],
])('%j is sent as %j', (typed, sent) => {
  expect(toWireDuration(typed)).toBe(sent);
});

test('whatever is accepted is sent whole, with the same length', () => {
  const typed = fc.stringMatching(/^(\d{1,4}(\.\d{1,3})?(ms|s|m|h)){1,3}$/);
  fc.assert(
    fc.property(typed, (text) => {
      const sent = toWireDuration(text);
      fc.pre(sent !== null);
      expect(isWireDuration(sent)).toBe(true);
      expect(parseDuration(sent)).toBe(parseDuration(text));
    }),
    { seed: 1 },
  );
});

test('any text is refused, or sent as one whole number and one unit', () => {
  const unit = fc.constantFrom('1', '60', '0', '.', '-', 'e', ' ', '\n', 'ms', 's', 'm', 'h', '秒');
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 5 }), (text) => {
      const sent = toWireDuration(text);
      if (sent !== null) expect(sent).toMatch(/^\d+(ms|s|m|h)$/);
      if (/[-e秒]/.test(text)) expect(sent).toBeNull();
    }),
    { seed: 2, numRuns: 2000 },
  );
});
