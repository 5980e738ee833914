// One term of a screen's query, as a bit for each row.
import { ownField } from '@contract/query/fields';
import type { Test } from '@contract/query/terms';
import type { TimeRange } from '@contract/time';
import { binder, hexLiteralSql } from '../query/binder';
import {
  passesTestsSql,
  termPositionsSql,
  termSql,
  type FieldTable,
  type Shortcuts,
} from '../query/logQuery';
import type { Store } from '../store';
import { emptySet, hasBit, readBits } from './bitSets';
import { fieldPostings } from './fieldTables';
import {
  blocksOver,
  WRITER_FIELDS,
  writerBlock,
  type WriterBlock,
  type WriterField,
} from './logBlocks';
import { inRangeSql, type Stretch } from './logRange';
import { markPostings } from './postings';

/** The rows that are searched, said in two ways. */
export interface Scope {
  range: TimeRange;
  stretches: Stretch[];
}

type WriterOf = WriterBlock['writerOf'];

/** The bits of four rows. Written out, they take half the time of a loop. */
const fourHits = (writerOf: WriterOf, isHit: Uint8Array, row: number): number =>
  ((isHit[writerOf[row] as number] as number) << 3) |
  ((isHit[writerOf[row + 1] as number] as number) << 2) |
  ((isHit[writerOf[row + 2] as number] as number) << 1) |
  (isHit[writerOf[row + 3] as number] as number);

/** Sets the bit of each row of a block for whose writer `isHit` has a 1. */
function markRows(bits: Uint8Array, writerOf: WriterOf, isHit: Uint8Array): void {
  for (let row = 0; row < writerOf.length; row += 8) {
    bits[row >> 3] = (fourHits(writerOf, isHit, row) << 4) | fourHits(writerOf, isHit, row + 4);
  }
}

/** DuckDB tests each distinct value, and the rows are then marked from memory. */
async function byWriter(
  store: Store,
  field: WriterField,
  tests: Test[],
  stretches: Stretch[],
): Promise<Uint8Array> {
  const blocks = await Array.fromAsync(blocksOver(store, stretches, writerBlock));
  const values = [
    ...new Set(blocks.flatMap(({ block }) => block.writers.map(({ stored }) => stored[field]))),
  ];
  const select = `
    SELECT number - 1 FROM unnest(from_json(${hexLiteralSql(JSON.stringify(values))}, '["VARCHAR"]'))
    WITH ORDINALITY given(${field}, number) WHERE ${termSql({})(field, tests, hexLiteralSql)}`;
  const hits = await readBits(store, select, values.length);
  const passing = new Set(values.filter((_, index) => hasBit(hits, index)));
  const bits = emptySet(store.summary.logs.kept);
  for (const { start, block } of blocks) {
    const passes = Uint8Array.from(block.writers, ({ stored }) => +passing.has(stored[field]));
    markRows(bits.subarray(start / 8), block.writerOf, passes);
  }
  return bits;
}

/** The same for an attribute with a small table. */
async function byValue(store: Store, table: FieldTable, tests: Test[]): Promise<Uint8Array> {
  const postings = await fieldPostings(store, table);
  const select = `SELECT rowid FROM ${table.values} WHERE ${passesTestsSql(tests, hexLiteralSql)}`;
  const bits = emptySet(store.summary.logs.kept);
  markPostings(bits, postings, await readBits(store, select, postings.keys.length));
  return bits;
}

/** The rows in scope whose field passes any of the tests. The bit of any other row means nothing. */
export async function termBits(
  store: Store,
  { field, tests }: { field: string | null; tests: Test[] },
  { range, stretches }: Scope,
  shortcuts: Shortcuts,
): Promise<Uint8Array> {
  if (field !== null) {
    const own = WRITER_FIELDS.find((name) => name === ownField('logs', field));
    if (own) return byWriter(store, own, tests, stretches);
    const table = shortcuts.tables?.get(field);
    if (table?.isSmall) return byValue(store, table, tests);
  }
  const { bind, params } = binder('q');
  const select = termPositionsSql(inRangeSql(store, range), shortcuts)(field, tests, bind);
  return readBits(store, select, store.summary.logs.kept, params);
}
