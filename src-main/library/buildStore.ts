import { Failure, hasCode } from '@contract/failure';
import { type ArchiveSummary, type ImportOptions } from '@contract/telemetry/archive';
import { distinctGaps } from '@contract/telemetry/gaps';
import { gapsOf } from '@contract/telemetry/manifest';
import { statfs } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { unwrapAll } from '../formats/containers';
import { arena } from '../formats/datasets/arena';
import type { SourceFile } from '../formats/files';
import { recognise, type Recognised } from '../formats/recognise';
import { sideBySide } from '../jobs/sideBySide';
import type { WorkContext } from '../jobs/work';
import { whileFlushing } from '../storage/whileFlushing';
import { buildTables, type Built, type OnBuilt } from '../store/ingest/buildTables';
import { Problems } from '../store/problems';
import { PartialStore } from '../store/ingest/partialStore';
import { findEmptyColumns, hasPlainLogs, hasPlainSpans } from '../store/ingest/emptyColumns';
import { sealStore } from '../store/ingest/sealStore';
import { openStaging, SIGNALS, type Staging } from '../store/ingest/staging';
import { MIB } from '../store/limits';
import { keepWholeSpanRows } from '../store/queries/services/wholeRange';
import { faultSchema } from '../store/summary';
import { readDatasets, statedFaults, wholeDataset, type ExportedDataset } from './datasetManifest';
import { onArrival } from './arrivingRows';
import { readFirstLogs } from './firstLogs';
import { formatOf, requireRows, tablesOf } from './importSummary';
import { readProvenance } from './manifests';
import { offerEarly } from './offerEarly';
import { ImportProgress } from './progress';
import { withTables } from './questions';
import { readFiles, toStagedFiles, type Reads } from './readFiles';
import type { RunningImport } from './runningImport';
import type { Source } from './source';
import { sourceKeyOf } from './sourceKey';

/** Staged rows, sorts and the store itself, against the size of the text. */
const DISK_PER_BYTE = 2.5;
/** The same for tables with fixed columns, whose rows have no attributes to keep as text. */
const DISK_PER_PLAIN_BYTE = 1.25;
const DISK_RESERVE = 16 * MIB;
/** A smaller import is over before a preview or a first signal could be read. */
const LARGE_IMPORT_BYTES = 16 * MIB;

export interface BuiltStore {
  path: string;
  summary: ArchiveSummary;
  /** The exported data set that the source is, if it is one. Files can be read while `folder` stays. */
  dataset?: ExportedDataset;
  /** Those that hold the platform's ground truth. */
  labelFiles: SourceFile[];
}

export interface BuildContext extends WorkContext {
  signal: AbortSignal;
  /** Is offered each signal of a large import once that is built. */
  running?: RunningImport;
}

/** Imports a source into a new store in `folder`, which the caller moves out and then removes. */
export async function buildStore(
  source: Source,
  folder: string,
  { signal, onProgress, running }: BuildContext,
  chosen: ImportOptions = {},
  remembered: ImportOptions['tables'] = {},
): Promise<BuiltStore> {
  const options = { ...chosen, tables: { ...remembered, ...chosen.tables } };
  const target = { folder, signal, options };
  const problems = new Problems();
  const unwrapped = await unwrapAll(source.files, folder, signal);
  const { datasets, files: distinct } = await readDatasets(unwrapped, problems, signal);
  const { manifests, simulated, notes, files } = await readProvenance(distinct, problems);
  const { recognised, refused } = await recognise(files, target);
  recognised.push(...(source.arriving ?? []).map(onArrival));
  if (recognised.length === 0 && manifests.length === 0) {
    throw refused[0]?.failure ?? new Failure('archive-no-data', { file: source.name });
  }
  const tables = tablesOf(recognised);
  if (chosen.mapping && !tables.some(({ isChosen }) => isChosen)) {
    throw new Failure('archive-unmapped', { file: source.name });
  }
  for (const { file, failure } of refused) problems.addFailure(file.name, failure, 'skipped');
  const progress = new ImportProgress(recognised, onProgress);
  const stagedFiles = toStagedFiles(recognised);
  const empty = findEmptyColumns(stagedFiles);
  const diskPerByte =
    hasPlainLogs(empty) && hasPlainSpans(empty) ? DISK_PER_PLAIN_BYTE : DISK_PER_BYTE;
  await requireSpace(folder, progress.total * diskPerByte + DISK_RESERVE);

  const isLarge = progress.total >= LARGE_IMPORT_BYTES;
  const early = isLarge ? running : undefined;

  const path = join(folder, 'store.duckdb');
  const staging = await openStaging({
    ...target,
    path,
    files: stagedFiles,
    order: early?.order,
  });
  const gaps = distinctGaps(manifests.flatMap(gapsOf));
  const summarise = (built: Built): ArchiveSummary => ({
    format: formatOf(recognised),
    ...built,
    problems: problems.list(),
    problemCount: problems.count,
    tables,
    simulated: simulated || staging.files.some(({ isSimulated }) => isSimulated),
    // No one manifest describes several saved windows.
    manifest: manifests.length === 1 ? (manifests[0] ?? null) : null,
    ...(gaps.length > 0 && { gaps }),
    ...(notes.notes.length + notes.writeUps.length > 0 && { notes }),
  });
  const onBuilt = early && offerEarly(early, staging, summarise, progress);
  try {
    onBuilt?.([], {});
    const [{ failures, built }] = await whileFlushing(path, () =>
      sideBySide(staging, [
        (own) => fillTables(own, recognised, problems, progress, onBuilt),
        async (own) => {
          const firstLogs =
            isLarge && onProgress
              ? await readFirstLogs(recognised, { ...target, signal: own.signal })
              : [];
          if (firstLogs.length > 0) progress.show({ firstLogs });
        },
      ]),
    ).finally(() => early?.withdraw());
    const dataset = wholeDataset(
      datasets,
      recognised.map(({ file }) => file),
    );
    const summary = summarise({
      ...built,
      range: dataset?.manifest.range ?? built.range,
      faults: statedFaults(dataset)?.map((fault) => faultSchema.parse(fault)) ?? built.faults,
    });
    if (staging.calls.length === 0) requireRows(summary, failures[0] ?? refused[0]?.failure);
    if (isLarge && summary.spans.kept > 0) await keepServices(staging, summary);
    await sealStore(staging, sourceKeyOf(source, chosen), summary);
    progress.finish();
    const labelFiles = recognised.flatMap((one) =>
      one.format === arena && !one.signal ? one.file : [],
    );
    return { path, summary, dataset, labelFiles };
  } catch (error) {
    const mayBeMisread = hasCode(error, 'archive-unclear-columns', 'archive-nothing-read');
    throw mayBeMisread ? withTables(error, tables) : error;
  } finally {
    await staging.database.close();
  }
}

/** Builds the tables of one signal while another is still being read. */
async function fillTables(
  staging: Staging,
  files: Recognised[],
  problems: Problems,
  progress: ImportProgress,
  onBuilt: OnBuilt | undefined,
): Promise<{ failures: Failure[]; built: Built }> {
  let reads: Reads;
  const [failures, built] = await sideBySide(staging, [
    (own) => (reads = readFiles(own, files, problems, progress.addRead)).finished,
    (own) =>
      buildTables(own, problems, {
        whenStaged: reads.whenStaged,
        onShare: progress.addBuilt,
        onBuilt,
      }),
  ]);
  return { failures, built };
}

async function keepServices(staging: Staging, summary: ArchiveSummary): Promise<void> {
  const store = new PartialStore(staging, summary, SIGNALS);
  // It only saves time. Without it the tab works out the list, and reports what goes wrong.
  await keepWholeSpanRows(store, staging.database, staging).catch(() => undefined);
  await store.close();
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
