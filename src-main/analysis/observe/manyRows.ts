import { z } from 'zod';
import type { BlindScope } from './coverage';

/** The columns of a query. Many rows have the same values in the `shared` ones. */
interface Columns<Shared extends z.ZodObject, Own extends z.ZodObject> {
  shared: Shared;
  own: Own;
  /** SQL for the order of the rows. */
  order: string;
}

type Lists<Values> = { [Name in keyof Values]: Values[Name][] };

/**
 * The rows of a query, in order. The driver is slow to hand over tens of thousands of rows string
 * by string, so they cross as one JSON text, in groups that state their shared values once.
 * `readerOf` is called for each group, and gives the function that makes its rows.
 */
export async function manyRows<Shared extends z.ZodObject, Own extends z.ZodObject, Row>(
  { store, signal }: BlindScope,
  sql: string,
  { shared, own, order }: Columns<Shared, Own>,
  readerOf: (values: z.infer<Shared>, lists: Lists<z.infer<Own>>) => (index: number) => Row,
): Promise<Row[]> {
  const [sharedNames, ownNames] = [Object.keys(shared.shape), Object.keys(own.shape)];
  const [found] = await store.all(
    `SELECT to_json(list(alike)) AS json, coalesce(sum(len(places)), 0) AS count FROM (
       SELECT {${sharedNames.map((name) => `${name}: "${name}"`).join()}} AS "values",
         {${ownNames.map((name) => `${name}: list("${name}")`).join()}} AS lists,
         list(place) AS places
       FROM (SELECT *, row_number() OVER (ORDER BY ${order}) - 1 AS place FROM (${sql}))
       GROUP BY ${sharedNames.map((name) => `"${name}"`).join()}
     ) alike`,
    [],
    z.object({ json: z.string().nullable(), count: z.number() }),
    { signal },
  );
  const groups = JSON.parse(found?.json ?? '[]') as {
    values: z.infer<Shared>;
    lists: Lists<z.infer<Own>>;
    places: number[];
  }[];
  // A column has one type, so one row shows whether the query fits the schemas.
  for (const { values, lists } of groups.slice(0, 1)) {
    shared.parse(values);
    own.parse(Object.fromEntries(ownNames.map((name) => [name, lists[name]?.[0]])));
  }
  const readers = groups.map(({ values, lists }) => readerOf(values, lists));
  const count = found?.count ?? 0;
  const [groupAt, indexAt] = [new Uint32Array(count), new Uint32Array(count)];
  groups.forEach(({ places }, group) =>
    places.forEach((place, index) => {
      groupAt[place] = group;
      indexAt[place] = index;
    }),
  );
  // Rows that are made in order lie in order in memory, where later passes find them sooner.
  return Array.from(groupAt, (group, place) => readers[group]?.(indexAt[place] ?? 0) as Row);
}
