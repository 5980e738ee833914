// A screen's query as a bit for each row. Combining sets is far quicker than joining their rows.
import { parseQuery } from '@contract/query/parse';
import type { TimeRange } from '@contract/time';
import { binder } from '../query/binder';
import { bitsSql } from '../query/bitsSql';
import { foldQuery } from '../query/compile';
import { termPositionsSql } from '../query/logQuery';
import type { Store } from '../store';
import { fieldTable } from './fieldTables';
import { readBits } from './logMatches';
import { inRangeSql, rangeParams } from './logRange';
import { shortcutsFor } from './queryFilter';

/** Sets are read one after another, so that a query of many terms holds only a few at once. */
type ReadSet = () => Promise<Uint8Array>;

const combining =
  (combine: (a: number, b: number) => number) =>
  (parts: ReadSet[]): ReadSet =>
    parts.reduce((readFirst, readNext) => async () => {
      const [bits, next] = [await readFirst(), await readNext()];
      for (let index = 0; index < bits.length; index++) {
        bits[index] = combine(bits[index] as number, next[index] as number);
      }
      return bits;
    });

/**
 * Those of the rows `among` that the query finds. The bit of a row outside the range means nothing.
 * Further questions will follow, so this makes the tables of the query's attributes.
 */
export async function queryBits(
  store: Store,
  text: string,
  range: TimeRange,
  among: Uint8Array,
): Promise<Uint8Array> {
  const query = parseQuery(text, 'logs');
  if (!query) return among;
  const shortcuts = await shortcutsFor(store, query, range, fieldTable);
  const positionsSql = termPositionsSql(inRangeSql(store, range), shortcuts);
  const and = combining((a, b) => a & b);
  const readFound = foldQuery<ReadSet>(query, {
    term: (field, tests) => () => {
      const { bind, params } = binder('q');
      const set = bitsSql(positionsSql(field, tests, bind), store.summary.logs.kept);
      return readBits(store, set, { ...params, ...rangeParams(range) });
    },
    not: (read) => async () => (await read()).map((byte) => ~byte),
    and,
    or: combining((a, b) => a | b),
  });
  return and([readFound, () => Promise.resolve(among)])();
}
