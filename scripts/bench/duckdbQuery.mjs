import { DuckDBInstance } from '@duckdb/node-api';

/**
 * Times statements in plain DuckDB, without its start or the opening of the database.
 * @param {string} database
 * @param {string[]} statements
 * @returns the time of all, and the rows of the first
 */
export async function timeDuckdb(database, ...statements) {
  const instance = await DuckDBInstance.create(database);
  const connection = await instance.connect();
  try {
    const start = performance.now();
    const results = [];
    for (const sql of statements) results.push(await connection.runAndReadAll(sql));
    return { ms: performance.now() - start, rows: results[0]?.getRowObjectsJS() ?? [] };
  } finally {
    connection.closeSync();
    instance.closeSync();
  }
}
