import type { ArchiveSummary } from '@contract/telemetry/archive';
import type { Built, OnBuilt } from '../store/ingest/buildTables';
import { NOTHING_BUILT, PartialStore } from '../store/ingest/partialStore';
import type { Staging } from '../store/ingest/staging';
import type { ImportProgress } from './progress';
import type { RunningImport } from './runningImport';

/** Gives the listener that offers each built signal to queries, and tells the window of it. */
export function offerEarly(
  running: RunningImport,
  staging: Staging,
  summarise: (built: Built) => ArchiveSummary,
  progress: ImportProgress,
): OnBuilt {
  const partial = new PartialStore(staging, summarise(NOTHING_BUILT));
  return (signals, known) => {
    const summary = summarise({ ...NOTHING_BUILT, ...known });
    // Each report of progress carries it, so it goes without its long lists.
    partial.advance(signals, { ...summary, problems: [], tables: [] });
    progress.show({ archive: running.offer(partial) });
  };
}
