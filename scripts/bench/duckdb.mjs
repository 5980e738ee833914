// node duckdb.mjs DATABASE SQL   runs plain DuckDB, and prints its peak memory in bytes
import { DuckDBInstance } from '@duckdb/node-api';

const [database, sql = ''] = process.argv.slice(2);
const instance = await DuckDBInstance.create(database);
const connection = await instance.connect();
await connection.run(sql);
connection.closeSync();
instance.closeSync();
console.log(process.resourceUsage().maxRSS * 1024);
