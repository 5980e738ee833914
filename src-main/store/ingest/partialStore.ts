import { EMPTY_LEDGER, type ArchiveSummary } from '@contract/telemetry/archive';
import type { Signal } from '../model';
import type { Built } from './buildTables';
import { emptyColumnsSql } from './plainTables';
import { SIGNALS, STAGING_COLUMNS, type Staging } from './staging';
import { Store } from '../store';

const TABLES: Record<Signal, string[]> = {
  logs: ['logs', 'messages', 'log_attributes'],
  spans: ['spans', 'traces', 'resources'],
  points: ['points', 'series'],
};

/** What an import has before its first signal. */
export const NOTHING_BUILT: Built = {
  range: null,
  logs: EMPTY_LEDGER,
  untimedLogs: 0,
  spans: { ...EMPTY_LEDGER, traces: 0, orphans: 0 },
  metrics: EMPTY_LEDGER,
  faults: [],
  assumptions: [],
  assumptionCount: 0,
};

/** The table as a sealed store shows it. */
function sealedViewSql({ plainTables }: Staging, signal: Signal): string[] {
  if (signal === 'points') return [];
  const table = `store.${signal}` as const;
  const own = signal === 'spans' ? `* EXCLUDE (${Object.keys(STAGING_COLUMNS).join()})` : '*';
  const empty = plainTables.has(table) ? emptyColumnsSql(table) : '';
  return [`CREATE TEMP VIEW ${signal} AS SELECT ${own}, rowid, ${empty} FROM ${table}`];
}

/** Reads the signals that an import has built. A query of any other table fails. */
export class PartialStore extends Store {
  override readonly isFinished = false;
  built: Signal[] = [];
  declare summary: ArchiveSummary;

  constructor(
    private readonly staging: Staging,
    summary: ArchiveSummary,
    built: Signal[] = [],
  ) {
    super(Store.instanceOf(staging.database), '', summary, true);
    this.advance(built, summary);
  }

  advance(built: Signal[], summary: ArchiveSummary): void {
    const unbuilt = SIGNALS.flatMap((signal) => (built.includes(signal) ? [] : TABLES[signal]));
    this.built = built;
    this.summary = summary;
    this.setUpSql = [
      'USE store',
      ...built.flatMap((signal) => sealedViewSql(this.staging, signal)),
      ...[...unbuilt, 'calls'].map(
        (table) => `CREATE TEMP VIEW ${table} AS SELECT error('${table} is still being imported')`,
      ),
    ].join(';');
  }

  /** The database stays open, since it is the import's. */
  override close(): Promise<void> {
    return this.endQueries();
  }
}
