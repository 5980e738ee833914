// The standard tree: the files below `origin_data` that every algorithm gets.
import { join } from 'node:path';
import type { DatasetType } from '@contract/evaluation/algorithms';
import { identityLists } from '@contract/faults/faultIds';
import { faultTypeOf, groupFaultRows, type Fault } from '@contract/faults/faults';
import { SECOND, seconds } from '@contract/time';
import { unlessEmpty } from '../../jobs/streams';
import { shopWith } from '../../backends/simulated';
import { logCsv, METRIC_FILES, metricCsv, traceCsv } from '../../backends/simulated/exportFiles';
import type { ZipEntry } from '../../formats/containers/zipStream';
import type { ListedFault } from '../scoring/run';
import type { ShopWindow } from '../runner/jobProtocol';

export const treeIn = (data: string): string => join(data, 'origin_data');
export const LABEL_FOLDER = 'groundtruth';
export const CALLS_FILE = 'calls.csv';
export const METRIC_STEP = seconds(15);
export const SIGNAL_OF_TYPE = { log: 'logs', trace: 'traces', metric: 'metrics' } as const;

export interface TreeFile extends ZipEntry {
  /** Null for the labels and the calls, and for a file that has only its header. */
  rowsOf: DatasetType | null;
}

export function groundTruthFile(faults: ListedFault[]): TreeFile {
  const rows = faults.flatMap((fault) => fault.pods.map((pod) => ({ ...fault, pod })));
  const lists = {
    timestamp: rows.map(({ start }) => Math.floor(start / SECOND)),
    service: rows.map(({ service, listedAs }) => listedAs ?? service),
    cmdb_id: rows.map(({ pod }) => pod),
    failure_type: rows.map(({ type }) => type),
    duration: rows.map(({ duration }) => duration),
    ...identityLists(rows),
  };
  return { name: `${LABEL_FOLDER}/groundtruth.json`, text: [JSON.stringify(lists)], rowsOf: null };
}

/** As on the platform, a window's faults are those that start in it. */
export function faultsOf({ firings, range }: ShopWindow): Fault[] {
  return groupFaultRows(
    firings
      .filter(({ start }) => start >= range.start && start < range.end)
      .flatMap(({ start, end, pods, effect }) => {
        const type = faultTypeOf(effect);
        return pods.map((pod) => ({ start, duration: seconds((end - start) / SECOND), type, pod }));
      }),
  );
}

export function* telemetryFiles(
  { seed, origin, firings, range }: ShopWindow,
  signals: readonly DatasetType[],
): Generator<TreeFile> {
  const shop = shopWith({ seed, origin }, firings);
  if (signals.includes('log')) {
    const rows = unlessEmpty(shop.logs(range));
    yield { name: 'log/log.csv', text: logCsv(rows ?? [].values()), rowsOf: rows && 'log' };
  }
  if (signals.includes('trace')) {
    const rows = unlessEmpty(shop.traces(range));
    yield { name: 'trace/trace.csv', text: traceCsv(rows ?? [].values()), rowsOf: rows && 'trace' };
  }
  for (const { metric, folder } of signals.includes('metric') ? METRIC_FILES : []) {
    const rows = unlessEmpty(shop.metricRows(metric, range, METRIC_STEP));
    const name = `metric/${folder}/kpi_${metric}.csv`;
    if (rows) yield { name, text: metricCsv(rows), rowsOf: 'metric' };
  }
}
