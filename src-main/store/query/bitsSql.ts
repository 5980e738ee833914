// Sets of small numbers as strings of bits. The number 0 is the highest bit of the first byte.

/** How many bytes hold a bit for each number below `limit`. */
export const bytesFor = (limit: number): number => Math.floor(limit / 8) + 1;

const noBitsSql = (limit: number): string => `repeat('\\x00'::BLOB, ${bytesFor(limit)})::BIT`;

/** SQL for the set of the numbers in the one column of `rows`. */
export const bitsSql = (rows: string, limit: number): string =>
  // Whole bytes, or the bits would be padded at the front.
  `coalesce((
    SELECT bitstring_agg(number, 0, ${8 * bytesFor(limit) - 1}) FROM (${rows}) found(number)
  ), ${noBitsSql(limit)})`;
