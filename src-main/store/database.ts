import { Failure } from '@contract/failure';
import {
  BIGINT,
  DOUBLE,
  DuckDBInstance,
  JSDuckDBValueConverter,
  LIST,
  SQLNULL,
  VARCHAR,
  type DuckDBConnection,
  type DuckDBDataChunk,
  type DuckDBMaterializedResult,
  type DuckDBPreparedStatement,
  type DuckDBResult,
  type DuckDBScalarFunction,
} from '@duckdb/node-api';
import { availableParallelism } from 'node:os';
import { z } from 'zod';

type Scalar = string | number | boolean | null;
/** An array is bound as a list, for `list_contains($pods, pod)` or `IN (SELECT unnest($ids))`. */
export type SqlValue = Scalar | readonly string[] | readonly number[];
/** An array for `?` and `$1`, or an object for `$name`, of which unused members are ignored. */
export type SqlParams = readonly SqlValue[] | Readonly<Record<string, SqlValue | undefined>>;

export interface QueryOptions {
  signal?: AbortSignal;
}

type Settings = Record<string, string>;
export type RunSql = (sql: string) => Promise<DuckDBMaterializedResult>;

const MEMORY_LIMIT = '800MB';
// Each thread needs its share of the memory limit.
const MAX_THREADS = 4;
const INTERRUPT_EVERY_MS = 20;
const ROWS_PER_INSERT = 20_000;

/** Quotes a path, which DuckDB would otherwise read as a pattern. */
export const sqlPath = (path: string): string => sqlText(path.replace(/[*?[]/g, '[$&]'));

/** Quotes text for the places where SQL takes no parameter. */
export const sqlText = (text: string): string => `'${text.replaceAll("'", "''")}'`;

/** A row of DESCRIBE. */
export const columnSchema = z.object({ column_name: z.string(), column_type: z.string() });
/** DuckDB refuses JSON that holds half of a surrogate pair. */
export const wellFormed = (_key: string, value: unknown): unknown =>
  typeof value === 'string' ? value.toWellFormed() : value;

/** A DuckDB database. Each query has a connection to itself, so any number may run at once. */
export class Database {
  /** What `close` waits for. */
  private readonly underWay = new Set<Promise<unknown>>();
  /** What `close` ends, since their readers may have stopped. */
  private readonly streams = new Set<AsyncGenerator<unknown, void>>();
  private readonly closing = new AbortController();

  protected constructor(
    private readonly instance: DuckDBInstance,
    /** Run first on each connection. */
    protected setUpSql = '',
  ) {}

  static async inMemory(spillFolder: string, settings?: Settings): Promise<Database> {
    return new Database(await openInstance(':memory:', spillFolder, settings));
  }

  protected static instanceOf(database: Database): DuckDBInstance {
    return database.instance;
  }

  all<T>(
    sql: string,
    params: SqlParams,
    rowSchema: z.ZodType<T>,
    { signal }: QueryOptions = {},
  ): Promise<T[]> {
    return this.withConnection(signal, async (connection) => {
      // DuckDB plans a prepared statement twice, which is half of a look-up's time.
      const result = await (Object.keys(params).length > 0 && /\$\w|\?/.test(sql)
        ? (await prepare(connection, sql, params)).run()
        : connection.run(sql));
      return rowsOf(result).map((row) => rowSchema.parse(withNumbers(row)));
    });
  }

  /** The first row, of a query that always has one. */
  async one<T>(
    sql: string,
    params: SqlParams,
    rowSchema: z.ZodType<T>,
    options?: QueryOptions,
  ): Promise<T> {
    const [row] = await this.all(sql, params, rowSchema, options);
    if (row === undefined) throw new Error('The query gave no row');
    return row;
  }

  /** Yields row by row, holding only a few thousand at a time. */
  async *stream<T>(
    sql: string,
    params: SqlParams,
    rowSchema: z.ZodType<T>,
    options: QueryOptions = {},
  ): AsyncGenerator<T, void> {
    const signal = AbortSignal.any([this.closing.signal, options.signal ?? []].flat());
    const chunks = this.chunks(sql, params, signal);
    this.streams.add(chunks);
    try {
      for await (const rows of chunks) {
        signal.throwIfAborted();
        for (const row of rows) yield rowSchema.parse(withNumbers(row));
      }
      signal.throwIfAborted();
    } catch (error) {
      throw explain(error, signal);
    } finally {
      this.streams.delete(chunks);
    }
  }

  private async *chunks(
    sql: string,
    params: SqlParams,
    signal: AbortSignal,
  ): AsyncGenerator<unknown[], void> {
    const { connection, release } = await this.connect(signal);
    let result: DuckDBResult | undefined;
    try {
      result = await (await prepare(connection, sql, params)).stream();
      yield* result.yieldRowObjectJs();
    } finally {
      if (result) await endStream(connection, result);
      release();
    }
  }

  /** Runs statements that give no rows. Tells how many rows the last one changed. */
  async run(sql: string, options?: QueryOptions): Promise<number> {
    return (await this.session((run) => run(sql), options)).rowsChanged;
  }

  /** Inserts objects whose members are named as the table's columns. */
  async insert(table: string, rows: readonly object[], options?: QueryOptions): Promise<void> {
    if (rows.length === 0) return;
    const columns = await this.all(`DESCRIBE ${table}`, [], columnSchema, options);
    const types = Object.fromEntries(columns.map((one) => [one.column_name, one.column_type]));
    const sql = `INSERT INTO ${table}
      SELECT unnest(row) FROM (SELECT unnest(from_json(?, ${sqlText(JSON.stringify([types]))})) AS row)`;
    for (let first = 0; first < rows.length; first += ROWS_PER_INSERT) {
      const json = JSON.stringify(rows.slice(first, first + ROWS_PER_INSERT), wellFormed);
      await this.all(sql, [json], z.unknown(), options);
    }
  }

  /** Lets every later query call the functions. */
  register(functions: DuckDBScalarFunction[]): Promise<void> {
    return this.withConnection(undefined, (connection) => {
      for (const one of functions) connection.registerScalarFunction(one);
      return Promise.resolve();
    });
  }

  /** Lends `work` one connection, so that a transaction can span its statements. */
  session<T>(work: (run: RunSql) => Promise<T>, { signal }: QueryOptions = {}): Promise<T> {
    return this.withConnection(signal, (connection) => work((sql) => connection.run(sql)));
  }

  /** Lends `work` so many connections, each in a transaction, and commits those in their order. */
  async transactions(
    count: number,
    options: QueryOptions,
    work: (runs: RunSql[]) => Promise<unknown>,
    later: RunSql[] = [],
  ): Promise<void> {
    if (later.length >= count) {
      await work(later);
      return;
    }
    await this.session(async (run) => {
      await run('BEGIN');
      await this.transactions(count, options, work, [run, ...later]);
      await run('COMMIT');
    }, options);
  }

  async close(): Promise<void> {
    await this.endQueries();
    this.instance.closeSync();
  }

  /** Waits for the queries that were already sent, cancels streams, and refuses new ones. */
  protected async endQueries(): Promise<void> {
    this.closing.abort();
    const ended = this.streams.values().map((chunks) => chunks.return());
    // The driver crashes the process if an instance closes while it is being connected to.
    await Promise.allSettled([...this.underWay, ...ended]);
  }

  private track<T>(work: Promise<T>): Promise<T> {
    const tracked: Promise<T> = work.finally(() => this.underWay.delete(tracked));
    this.underWay.add(tracked);
    return tracked;
  }

  /** For a query whose columns are not known beforehand. */
  withConnection<T>(
    signal: AbortSignal | undefined,
    work: (connection: DuckDBConnection) => Promise<T>,
  ): Promise<T> {
    const done = this.connect(signal).then(async ({ connection, release }) => {
      try {
        return await work(connection);
      } catch (error) {
        throw explain(error, signal);
      } finally {
        release();
      }
    });
    return this.track(done);
  }

  private async connect(
    signal: AbortSignal | undefined,
  ): Promise<{ connection: DuckDBConnection; release: () => void }> {
    // Work that failed or was cancelled may leave a branch that goes on asking.
    if (this.closing.signal.aborted) throw new Failure('cancelled');
    const connection = await this.instance.connect();
    if (this.setUpSql) await connection.run(this.setUpSql);
    let timer: NodeJS.Timeout | undefined;
    // DuckDB forgets an interrupt that arrives before a statement has started.
    const interrupt = (): void => {
      timer = setInterval(() => connection.interrupt(), INTERRUPT_EVERY_MS).unref();
    };
    const release = (): void => {
      signal?.removeEventListener('abort', interrupt);
      clearInterval(timer);
      connection.closeSync();
    };
    if (signal?.aborted) {
      release();
      throw new Failure('cancelled');
    }
    signal?.addEventListener('abort', interrupt);
    return { connection, release };
  }
}

/** They are in memory already, and fetching each would be a round trip to another thread. */
export const chunksOf = (result: DuckDBMaterializedResult): DuckDBDataChunk[] =>
  Array.from({ length: result.chunkCount }, (_, index) => result.getChunk(index));

function rowsOf(result: DuckDBMaterializedResult): Record<string, unknown>[] {
  const names = result.deduplicatedColumnNames();
  return chunksOf(result)
    .flatMap((chunk) => chunk.convertRows(JSDuckDBValueConverter))
    .map((values) => {
      const row: Record<string, unknown> = {};
      names.forEach((name, column) => (row[name] = values[column]));
      return row;
    });
}

/** A result that was not read to its end keeps the file open, even once its database is closed. */
export async function endStream(connection: DuckDBConnection, result: DuckDBResult): Promise<void> {
  do connection.interrupt();
  while ((await result.fetchChunk().catch(() => null))?.rowCount);
}

export function openInstance(
  path: string,
  spillFolder: string,
  settings: Settings = {},
): Promise<DuckDBInstance> {
  return DuckDBInstance.create(path, {
    memory_limit: MEMORY_LIMIT,
    threads: String(Math.min(availableParallelism(), MAX_THREADS)),
    temp_directory: spillFolder,
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
    ...settings,
  });
}

async function prepare(
  connection: DuckDBConnection,
  sql: string,
  params: SqlParams,
): Promise<DuckDBPreparedStatement> {
  const statement = await connection.prepare(sql);
  const named = new Map<string, SqlValue | undefined>(
    Array.isArray(params)
      ? params.map((value: SqlValue, index) => [String(index + 1), value])
      : Object.entries(params),
  );
  for (let index = 1; index <= statement.parameterCount; index++) {
    const name = statement.parameterName(index);
    const value = named.get(name);
    if (value === undefined) throw new Error(`The query needs a value for $${name}`);
    bind(statement, index, value);
  }
  return statement;
}

// Whole numbers are bound as 64-bit, so that arithmetic on times cannot overflow.
function bind(statement: DuckDBPreparedStatement, index: number, value: SqlValue): void {
  if (typeof value === 'number') {
    if (Number.isSafeInteger(value)) statement.bindBigInt(index, BigInt(value));
    else statement.bindDouble(index, value);
  } else if (typeof value !== 'object' || value === null) {
    statement.bindValue(index, value);
  } else if (value.length === 0) {
    statement.bindList(index, [], LIST(SQLNULL));
  } else if (value.every((item) => Number.isSafeInteger(item))) {
    statement.bindList(index, value.map(BigInt), LIST(BIGINT));
  } else {
    statement.bindList(index, value, LIST(typeof value[0] === 'number' ? DOUBLE : VARCHAR));
  }
}

/** DuckDB gives 64-bit integers as bigint. All of ours, microseconds included, fit a number. */
function withNumbers(value: unknown): unknown {
  if (typeof value === 'bigint') return Number(value);
  if (typeof value !== 'object' || value === null) return value;
  const members = value as Record<string, unknown>;
  for (const key of Object.keys(members)) members[key] = withNumbers(members[key]);
  return value;
}

function explain(error: unknown, signal: AbortSignal | undefined): unknown {
  if (signal?.aborted) return new Failure('cancelled');
  const message = error instanceof Error ? error.message : '';
  if (
    /(IO Error|Failed to commit).*(No space left|not enough space|quota exceeded)/is.test(message)
  ) {
    return new Failure('disk-full');
  }
  if (/(IO|Corruption) Error.*(corrupt|checksum|Could not read)/is.test(message)) {
    return new Failure('archive-store-damaged');
  }
  if (message.startsWith('Out of Memory Error')) return new Failure('too-much-data');
  return error;
}
