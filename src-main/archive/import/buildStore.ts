import type { ArchiveSummary, Ledger } from '@contract/archive';
import { Failure } from '@contract/failure';
import { groupFaultRows } from '@contract/faults';
import { statfs } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import type { WorkContext } from '../../jobs/work';
import { Database, sqlText } from '../database';
import { MIB } from '../limits';
import { CELL_MACROS } from '../readers/cells';
import { SCHEMA, STORE_VERSION } from '../schema';
import type { SourceFile } from '../sources/files';
import type { Source } from '../sources/source';
import { buildLogs } from './buildLogs';
import { buildMetrics } from './buildMetrics';
import { buildSpans } from './buildSpans';
import { findBulkRange } from './bulkRange';
import { readProvenance } from './manifests';
import { Problems } from './problems';
import { ImportProgress } from './progress';
import { recognise, type Plan } from './recognise';
import { TableStager } from './stageTable';
import { auditRows, STAGING_SCHEMA, type Staging } from './staging';

/** Staged rows, sorts and the store itself, against the size of the text. */
const DISK_PER_BYTE = 2.5;
const DISK_RESERVE = 16 * MIB;

type Figures = Pick<ArchiveSummary, 'logs' | 'spans' | 'metrics'>;

/** Imports a source into a new store in `folder`, which the caller moves out and then removes. */
export async function buildStore(
  source: Source,
  folder: string,
  { signal, onProgress }: WorkContext & { signal: AbortSignal },
): Promise<{ path: string; summary: ArchiveSummary }> {
  const problems = new Problems();
  const { manifests, simulated, files } = await readProvenance(source.files, problems);
  const plan = await recognise(files, problems, signal);
  if (plan.readings.length === 0 && manifests.length === 0) {
    throw plan.refusals[0] ?? new Failure('archive-no-data', { file: source.name });
  }
  const progress = new ImportProgress(plan.readings, onProgress);
  await requireSpace(folder, progress.total * DISK_PER_BYTE + DISK_RESERVE);

  const path = join(folder, 'store.duckdb');
  const database = await Database.inMemory(join(folder, 'spill'));
  const unstaged = { logs: 0, spans: 0, points: 0 };
  const staging: Staging = {
    database,
    folder,
    fileNames: [],
    referenceFiles: new Set(),
    unstaged,
    problems,
    signal,
  };
  try {
    await database.run(`
      ${STAGING_SCHEMA} ${CELL_MACROS}
      ATTACH ${sqlText(path)} AS store; USE store; BEGIN; ${SCHEMA} COMMIT;
    `);
    await stage(staging, plan, progress);
    const { range, endBeside } = await findBulkRange(staging);
    const faultRows = plan.readings.flatMap((reading) =>
      'readFaults' in reading ? reading.readFaults(problems, endBeside(reading.file.name)) : [],
    );
    const summary: ArchiveSummary = {
      format: plan.reader.format,
      range,
      ...(await fillTables(staging, plan, progress)),
      faults: groupFaultRows(faultRows, plan.reader.serviceOf),
      problems: problems.list(),
      problemCount: problems.count,
      simulated,
      // No one manifest describes several saved windows.
      manifest: manifests.length === 1 ? (manifests[0] ?? null) : null,
    };
    await database.all(
      'INSERT INTO store.meta VALUES (?, ?, ?)',
      [STORE_VERSION, source.key, JSON.stringify(summary)],
      z.unknown(),
    );
    await database.run('CHECKPOINT store; DETACH store', staging);
    progress.finish();
    return { path, summary };
  } finally {
    database.close();
  }
}

async function requireSpace(folder: string, needed: number): Promise<void> {
  const { bavail, bsize } = await statfs(folder);
  if (bavail * bsize >= needed) return;
  throw new Failure('archive-needs-space', {
    path: dirname(dirname(folder)),
    needed: Math.ceil(needed / 1e6),
    free: Math.floor((bavail * bsize) / 1e6),
  });
}

async function stage(staging: Staging, plan: Plan, progress: ImportProgress): Promise<void> {
  const stager = new TableStager(staging);
  const watched = (file: SourceFile): SourceFile => ({
    ...file,
    async *read() {
      for await (const chunk of file.read()) {
        staging.signal.throwIfAborted();
        progress.addRead(chunk.length);
        yield chunk;
      }
    },
  });
  try {
    for (const reading of plan.readings) {
      if ('form' in reading) await stager.add(watched(reading.file), reading);
    }
    await stager.finish();
  } finally {
    await stager.close();
  }
}

async function fillTables(
  staging: Staging,
  plan: Plan,
  progress: ImportProgress,
): Promise<Figures> {
  const logRows = await auditRows(staging, 'logs');
  const keptLogs = logRows.read > 0 ? await buildLogs(staging) : 0;
  progress.addBuilt('logs');

  const spanRows = await auditRows(staging, 'spans');
  const { kept: keptSpans, ...trees } =
    spanRows.read > 0 ? await buildSpans(staging) : { kept: 0, traces: 0, orphans: 0 };
  progress.addBuilt('spans');

  // Points are audited last, since building them finds the ones that conflict.
  const hasPoints = plan.readings.some((one) => 'form' in one && one.form.signal === 'points');
  const keptPoints = hasPoints ? await buildMetrics(staging, plan.reader) : 0;
  const pointRows = await auditRows(staging, 'points');

  return {
    logs: ledger(logRows, keptLogs),
    spans: { ...ledger(spanRows, keptSpans), ...trees },
    metrics: ledger(pointRows, keptPoints),
  };
}

function ledger({ read, rejected }: Pick<Ledger, 'read' | 'rejected'>, kept: number): Ledger {
  return { read, kept, duplicates: read - kept - rejected, rejected };
}
