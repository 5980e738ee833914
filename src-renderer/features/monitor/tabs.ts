import { EVIDENCE_MARGIN } from '@contract/evidence/evidence';
import type { Signal } from '@contract/telemetry/manifest';
import type { SourceRef } from '@contract/telemetry/source';
import { DAY, HOUR, MINUTE, SECOND, type TimeRange } from '@contract/time';
import { callQuery, queryClient } from '../../ui/bridge';
import { PATHS } from '../../ui/links';

export interface MonitorTab {
  name: string;
  path: string;
  /** The lengths that the range picker offers; none for a tab without the shared range. */
  shortcuts?: number[];
  /** A live source searches at most 15 minutes here. */
  limited?: boolean;
  download?: Signal;
  /** What the tab reads on either side of the range, and so what a saved window needs too. */
  margin?: number;
  /** Has something to show of an archive without times. */
  worksUntimed?: boolean;
  /** Reads neither traces nor metrics, so even AIOpsArena may be refreshed often. */
  isCheap?: boolean;
  /** Starts the tab's first read of an archive, which then runs while the tab's code loads. */
  readAhead?: (source: SourceRef, range: TimeRange) => Promise<unknown>;
}

const SEARCH_SHORTCUTS = [MINUTE, 5 * MINUTE, 15 * MINUTE];
const METRIC_WINDOWS = [
  ...[1, 10].map((count) => count * SECOND),
  ...[1, 5, 15, 30].map((count) => count * MINUTE),
  ...[1, 2, 6, 12].map((count) => count * HOUR),
  ...[1, 2].map((count) => count * DAY),
];

export const TABS: MonitorTab[] = [
  {
    name: 'services',
    path: PATHS.services,
    shortcuts: SEARCH_SHORTCUTS,
    limited: true,
    readAhead: (source, range) =>
      queryClient.query(callQuery('services.list', { source, range, service: null })),
  },
  { name: 'topology', path: PATHS.topology, shortcuts: SEARCH_SHORTCUTS, limited: true },
  { name: 'faults', path: PATHS.faults, worksUntimed: true, isCheap: true },
  { name: 'evidence', path: PATHS.evidence, shortcuts: SEARCH_SHORTCUTS, margin: EVIDENCE_MARGIN },
  {
    name: 'logs',
    path: PATHS.logs,
    shortcuts: SEARCH_SHORTCUTS,
    limited: true,
    download: 'logs',
    worksUntimed: true,
    isCheap: true,
  },
  { name: 'metrics', path: PATHS.metrics, shortcuts: METRIC_WINDOWS, download: 'metrics' },
  {
    name: 'traces',
    path: PATHS.traces,
    shortcuts: SEARCH_SHORTCUTS,
    limited: true,
    download: 'traces',
  },
  { name: 'notes', path: PATHS.notes, worksUntimed: true, isCheap: true },
];
