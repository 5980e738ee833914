import { EMPTY_LEDGER, type ArchiveSummary } from '@contract/telemetry/archive';
import type { Signal } from '../model';
import type { Built } from './buildTables';
import { addedColumnsSql } from './emptyColumns';
import { SIGNALS, STAGING_COLUMNS, type Staging } from './staging';
import { Store } from '../store';

const TABLES: Record<Signal, string[]> = {
  logs: ['logs', 'messages', 'log_attributes', 'log_keys'],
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

/** The signal's tables as a sealed store shows them. */
function sealedViewsSql({ emptyColumns }: Staging, signal: Signal): string[] {
  const view = (name: 'logs' | 'log_attributes' | 'spans', own: string): string =>
    `CREATE TEMP VIEW ${name} AS
     SELECT ${own}, ${addedColumnsSql(emptyColumns, `store.${name}`)} FROM store.${name}`;
  if (signal === 'points') return [];
  if (signal === 'logs') return [view('logs', '*'), view('log_attributes', '*')];
  return [view('spans', `* EXCLUDE (${Object.keys(STAGING_COLUMNS).join()})`)];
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
      ...built.flatMap((signal) => sealedViewsSql(this.staging, signal)),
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
