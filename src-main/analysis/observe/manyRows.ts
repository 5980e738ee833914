import { z } from 'zod';
import type { BlindScope } from './coverage';

/**
 * The rows of a query, sorted by `order`. They cross as one JSON text, since the driver takes
 * several times longer to hand over tens of thousands of rows string by string.
 */
export async function manyRows<Row>(
  { store, signal }: BlindScope,
  sql: string,
  order: string,
  rowSchema: z.ZodType<Row>,
): Promise<Row[]> {
  const [found] = await store.all(
    `SELECT to_json(list(found ORDER BY ${order})) AS json FROM (${sql}) found`,
    [],
    z.object({ json: z.string().nullable() }),
    { signal },
  );
  const rows = JSON.parse(found?.json ?? '[]') as Row[];
  // A column has one type, so the first row shows whether the query fits the schema.
  if (rows.length > 0) rowSchema.parse(rows[0]);
  return rows;
}
