import { Failure, hasCode, toFailureData, type FailureData } from '@contract/failure';
import type { LogFilesSection } from '@contract/targets/logs';
import { DAY, timeRange, type TimeRange } from '@contract/time';
import pLimit from 'p-limit';
import { paced } from '../../jobs/streams';
import type { Origin } from '../../store/model';
import type { RowFilter } from '../backend';
import { gapReporter } from '../gaps';
import { lastHour, ownerOf, discoveryOfLogs } from '../log-rows/owners';
import type { LogSource, SectionContext } from '../parts';
import { listFiles } from './listFiles';
import { closeAll, openLogs } from './openLogs';
import { estimateRows, gapsIn, pathOrigin, readWindow, windowOf, type Window } from './ranges';
import type { Settings } from './staging';
import { TimeIndex, type IndexedLog } from './TimeIndex';

/** A line's time may be so much later than its file's last change, if its zone is wrong. */
const CLOCK_LEAD = DAY;
const MAX_TRIES = 5;
/** A file that holds no logs takes nothing from a count. */
const NO_LINES: FailureData['code'][] = ['log-file-not-logs', 'archive-unknown-file'];

interface View {
  files: IndexedLog[];
  gaps: FailureData[];
}

const close = ({ files }: View): Promise<unknown> => closeAll(files.map(({ log }) => log));

const gapsOf = ({ files, gaps }: View, window: Window): FailureData[] => [
  ...gaps,
  ...files.flatMap((file) => gapsIn(file, window)),
];

function recentOwners(files: IndexedLog[], range: TimeRange): Origin[] {
  return files.flatMap((file) => {
    const origin = pathOrigin(file);
    return file.blocks
      .flatMap(({ origins }) => origins.filter(({ last }) => last >= range.start * 1000))
      .map((stated) => ownerOf(stated, origin));
  });
}

/** The logs in files on this machine, which may grow and rotate while they are read. */
export function logFilesSource(section: LogFilesSection, context: SectionContext): LogSource {
  const { paths, zone, dateOrder } = section;
  const index = new TimeIndex();
  const inTurn = pLimit(1);
  const settingsFor = (signal = new AbortController().signal): Settings => ({
    options: { zone, dateOrder },
    signal,
  });

  /** The files that may have lines from `start` on, open and indexed. */
  const openView = (start: number, settings: Settings): Promise<View> =>
    inTurn(async () => {
      settings.signal.throwIfAborted();
      const { logs, listed, gaps } = await openLogs(
        () => listFiles(paths, context.folder),
        ({ modifiedAt }) => modifiedAt + CLOCK_LEAD >= start,
        context.now(),
      );
      try {
        index.keepOnly(new Set(listed.map(({ id }) => id)));
        return { files: await index.update(logs, settings), gaps };
      } catch (error) {
        await closeAll(logs);
        throw error;
      }
    });

  /** For what the index alone answers. */
  async function indexed({ start }: TimeRange, signal?: AbortSignal): Promise<View> {
    for (let tries = 1; ; tries++) {
      try {
        const view = await openView(start, settingsFor(signal));
        await close(view);
        return view;
      } catch (error) {
        if (signal?.aborted) throw new Failure('cancelled');
        if (!hasCode(error, 'log-file-unsteady') || tries === MAX_TRIES) throw error;
      }
    }
  }

  const estimate = async (
    range: TimeRange,
    filter: RowFilter,
    signal?: AbortSignal,
  ): Promise<number> => estimateRows((await indexed(range, signal)).files, windowOf(range), filter);

  return {
    async *read(range, filter = {}, { signal, onGap } = {}) {
      const settings = settingsFor(signal);
      const reportGap = gapReporter({ onGap });
      const window = windowOf(range);
      // After a truncation, what is left of the range is read from where the lines now are.
      for (let tries = 1; ; tries++) {
        let view: View | undefined;
        try {
          view = await openView(range.start, settings);
          gapsOf(view, window).forEach(reportGap);
          for await (const { rows, until } of readWindow(
            index,
            view.files,
            { ...window },
            filter,
            settings,
          )) {
            for await (const batch of paced(rows)) {
              settings.signal.throwIfAborted();
              yield batch;
            }
            window.first = until;
          }
          return;
        } catch (error) {
          if (signal?.aborted) throw new Failure('cancelled');
          if (!hasCode(error, 'log-file-unsteady')) throw error;
          if (tries < MAX_TRIES) continue;
          reportGap(toFailureData(error));
          return;
        } finally {
          if (view) await close(view);
        }
      }
    },

    async count(start, end) {
      const range = timeRange(start, end - 1);
      const view = await indexed(range);
      gapsOf(view, windowOf(range))
        .filter(({ code }) => !NO_LINES.includes(code))
        .forEach(gapReporter());
      return estimateRows(view.files, windowOf(range), {});
    },

    estimate,

    async discover(signal) {
      const range = lastHour(context.now);
      return discoveryOfLogs(recentOwners((await indexed(range, signal)).files, range));
    },

    async check(signal) {
      const range = lastHour(context.now);
      const view = await indexed(range, signal);
      const { files } = view;
      const warnings = gapsOf(view, windowOf(range));
      const hasRows = files.some(({ blocks }) => blocks.some(({ spans }) => spans.length > 0));
      const [first] = warnings;
      if (first && !hasRows) throw new Failure(first.code, first.params);

      const zoneless = files.find(({ blocks }) => blocks.some(({ assumesZone }) => assumesZone));
      if (zoneless && zone === undefined) {
        warnings.push({ code: 'log-file-zone-assumed', params: { file: zoneless.log.file.path } });
      }
      if (estimateRows(files, windowOf(range), {}) === 0) {
        warnings.push({ code: 'logs-none-lately', params: { place: paths.join(', ') } });
      }
      return warnings;
    },
  };
}
