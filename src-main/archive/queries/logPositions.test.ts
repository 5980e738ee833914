import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LogPositions } from './logPositions';

test('a slice is that of the list of set bits', () => {
  const agrees = (bytes, offset, limit) => {
    const digits = [...bytes].flatMap((byte) => [...byte.toString(2).padStart(8, '0')]);
    const all = digits.flatMap((digit, position) => (digit === '1' ? [position] : []));
    expect(new LogPositions(bytes).slice(offset, limit)).toEqual(all.slice(offset, offset + limit));
  };
  fc.assert(fc.property(fc.uint8Array({ maxLength: 12 }), fc.nat(50), fc.nat(50), agrees), {
    seed: 1,
  });
});
