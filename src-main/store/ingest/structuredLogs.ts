// Stages log rows that have fields or attributes. Those go to the store as they are, and what they
// state is lifted out of them. Several statements read the rows, which are therefore kept between.
import type { RunSql } from '../database';
import { liftedSql, shapeOfBatch, type Shape } from './logFields';
import type { Staging } from './staging';

/** A batch's records, which follow each other in one file from the place `first` on. */
export interface Lines {
  first: number;
  count: number;
}

const MAY_BE_ABSENT = `
  SELECT NULL::BIGINT AS time_us, NULL::TINYINT AS time_lacks, NULL::VARCHAR AS problem,
    ${'level_word message trace_id span_id service pod node namespace fields attributes'
      .split(' ')
      .map((name) => `NULL::VARCHAR AS ${name}`)
      .join(', ')}
  WHERE false`;

const batchViewSql = (rows: string): string =>
  `CREATE TEMP VIEW batch AS ${rows} UNION ALL BY NAME ${MAY_BE_ABSENT}`;

const KEEP_ATTRIBUTES = `
  INSERT INTO store.log_attributes BY NAME
  SELECT COLUMNS('^(place|fields|attributes)$')
  FROM (SELECT *, coalesce(*COLUMNS('^(fields|attributes)$')) AS either FROM given)
  WHERE NOT rejected AND either IS NOT NULL`;

/** Mends the halves of surrogate pairs among some rows of `table`, if anything is no JSON. */
async function mendedShape(run: RunSql, table: string, among = 'true'): Promise<Shape> {
  const shape = await shapeOfBatch(run);
  if (shape.isAllJson) return shape;
  const mended = await run(String.raw`UPDATE ${table} SET fields = with_whole_characters(fields, '')
    WHERE ${among} AND CASE WHEN regexp_matches(fields, '\\u[dD]') AND NOT json_valid(fields)
      THEN json_valid(with_whole_characters(fields, '')) END`);
  return mended.rowsChanged > 0 ? shapeOfBatch(run) : shape;
}

async function keepInMemory(run: RunSql, given: string): Promise<Shape> {
  await run(`CREATE TEMP TABLE given AS ${given}; ${batchViewSql('FROM given')}`);
  const shape = await mendedShape(run, 'given');
  await run(KEEP_ATTRIBUTES);
  return shape;
}

/** Spares a copy of all the text. Any lines without fields take a second reading. */
async function keepInStore(run: RunSql, given: string, { first, count }: Lines): Promise<Shape> {
  const { rowsChanged } = await run(`INSERT INTO store.log_attributes BY NAME
    SELECT place, fields FROM (${given}) WHERE fields IS NOT NULL`);
  const among = `place BETWEEN ${first} AND ${first + count - 1}`;
  const rows = [`SELECT place, false AS rejected, fields FROM store.log_attributes WHERE ${among}`];
  if (rowsChanged < count) {
    await run(`CREATE TEMP TABLE others AS FROM (${given}) WHERE fields IS NULL`);
    rows.push('FROM others');
  }
  await run(batchViewSql(rows.join(' UNION ALL BY NAME ')));
  return mendedShape(run, 'store.log_attributes', among);
}

/** Gives how many rows it staged. With `lines`, a row of `given` that has fields has nothing else. */
export function stageStructuredLogs(
  staging: Staging,
  given: string,
  lines?: Lines,
): Promise<number> {
  return staging.database.session(async (run) => {
    const shape = await (lines ? keepInStore(run, given, lines) : keepInMemory(run, given));
    const keys = shape.keys.map((key) => ({ key, may_repeat: shape.mayRepeat.has(key) }));
    await staging.database.insert('store.log_keys', keys, staging);
    const lifted = liftedSql(shape, staging);
    return (await run(`INSERT INTO staged.log_rows BY NAME ${lifted}`)).rowsChanged;
  }, staging);
}
