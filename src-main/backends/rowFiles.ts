import { writeFile } from 'node:fs/promises';
import type { FailureCode } from '@contract/failure';
import { SourceFailure, type TelemetrySignal } from '@contract/telemetry/gaps';
import { readRowsEnd, writeRows, type RowsEnd } from '../formats/rows';
import { ROW_NAMES } from '../store/model';
import { sideBySide } from '../jobs/sideBySide';
import type { WorkContext } from '../jobs/work';
import { writeWhole } from '../storage/writeWhole';

export interface RowFile {
  signal: TelemetrySignal;
  path: string;
  /** Writes rows to `path`. */
  save(context: WorkContext): Promise<void>;
}

/**
 * Saves files side by side. One whose source fails holds only a gap, unless all of them fail or the
 * failure is one of `fatal`.
 */
export async function saveRowFiles<File extends RowFile>(
  files: File[],
  { signal = new AbortController().signal, onProgress }: WorkContext,
  fatal: FailureCode[] = [],
): Promise<(File & RowsEnd)[]> {
  const failures: SourceFailure[] = [];
  const received = new Map<File, number>();
  const tasks = files.map((file) => async (own: { signal: AbortSignal }) => {
    try {
      await file.save({
        ...own,
        onProgress({ done }) {
          received.set(file, done);
          onProgress?.({ done: received.values().reduce((sum, one) => sum + one), total: null });
        },
      });
    } catch (error) {
      if (!(error instanceof SourceFailure) || fatal.includes(error.code)) throw error;
      failures.push(error);
      const gap = writeRows(ROW_NAMES[file.signal], [], false, [error]);
      await writeWhole(file.path, (temporary) => writeFile(temporary, gap));
    }
    return { ...file, ...(await readRowsEnd(file.path)) };
  });
  const saved = await sideBySide<{ signal: AbortSignal }, (File & RowsEnd)[]>({ signal }, tasks);
  if (failures[0] && failures.length === files.length) throw failures[0];
  return saved;
}
