import type { QueryScope } from '@contract/query/calls';
import type { WorkContext } from '../jobs/work';
import type { Signal } from '../store/model';
import type { Store } from '../store/store';
import { evidenceQueries } from '../analysis/evidenceQuery';
import { incidentQueries } from '../analysis/incidents/queries';
import { auditQueries } from '../analysis/labelCheck';
import { differenceQueries } from '../store/queries/differences';
import { logQueries } from '../store/queries/logs';
import { metricQueries } from '../store/queries/metrics';
import { queryHelpQueries } from '../store/queries/queryHelp';
import { serviceQueries } from '../store/queries/services';
import { traceQueries } from '../store/queries/traces';
import { saveParquet } from '../store/sql/parquetFile';

/** Every question asked of a store, whether it holds an archive or a window of live data. */
const queries = {
  ...auditQueries,
  ...evidenceQueries,
  ...incidentQueries,
  ...logQueries,
  ...metricQueries,
  ...queryHelpQueries,
  ...serviceQueries,
  ...differenceQueries,
  ...traceQueries,
  saveParquet,
};

type Queries = typeof queries;
export type QueryName = keyof Queries;
export type QueryInput<Name extends QueryName> = Parameters<Queries[Name]>[1];
export type QueryOutput<Name extends QueryName> = Awaited<ReturnType<Queries[Name]>>;

const reading = (signals: Signal[], names: QueryName[]): [QueryName, Signal[]][] =>
  names.map((name) => [name, signals]);
const namesIn = (some: Partial<Queries>): QueryName[] => Object.keys(some) as QueryName[];

const SIGNALS_READ = new Map([
  ...reading(['logs'], [...namesIn(logQueries), 'logDifferences']),
  ...reading(['points'], namesIn(metricQueries)),
  ...reading(['logs', 'spans'], ['traceLogs', 'podLogs']),
  ...reading(
    ['spans'],
    [
      'searchTraces',
      'traceScatter',
      'traceOperations',
      'traceSpans',
      'packedSpans',
      'spanDetails',
      'unservedCalls',
      'typicalTrace',
      'traceDifferences',
    ],
  ),
]);

/** The signals that a query needs of an import under way. Undefined where it needs all of it. */
export function signalsReadBy(name: QueryName, input: unknown): Signal[] | undefined {
  if (!Object.hasOwn(queryHelpQueries, name)) return SIGNALS_READ.get(name);
  return [(input as { scope: QueryScope }).scope.signal === 'logs' ? 'logs' : 'spans'];
}

type AnyQuery = (store: Store, input: unknown, context: WorkContext) => Promise<unknown>;

export function runQuery(
  store: Store,
  name: QueryName,
  input: unknown,
  context: WorkContext,
): Promise<unknown> {
  return (queries[name] as AnyQuery)(store, input, context);
}
