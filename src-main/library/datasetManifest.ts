// A data set that the lab exported. It holds its rows twice: as the platform's CSV, and whole as Parquet.
import { DATASET_TYPES, type DatasetType } from '@contract/evaluation/algorithms';
import { hasCode } from '@contract/failure';
import { timeRangeSchema } from '@contract/time';
import { z } from 'zod';
import { GROUND_TRUTH_NAME } from '../formats/datasets/groundTruth';
import { baseName, type SourceFile } from '../formats/files';
import { readJson } from '../formats/text/json';
import { readStored } from '../storage/formats';
import { hashChunks } from '../storage/hashes';
import type { Problems } from '../store/problems';
import { faultSchema } from '../store/summary';

export const DATASET_MANIFEST_NAME = 'arena-dataset.json';

export const PARQUET_FILES: Record<DatasetType, string> = {
  metric: 'parquet/metrics.parquet',
  log: 'parquet/logs.parquet',
  trace: 'parquet/spans.parquet',
};

/** These become paths, so no other name is taken. */
const TEXT_FILE =
  /^((calls|log\/log|trace\/trace|metric\/\w+\/kpi_[\w-]+)\.csv|groundtruth\/groundtruth\.json)$/;

const schema = z.object({
  formatVersion: z.literal(1),
  range: timeRangeSchema,
  /** All that the archive listed, also those outside the range. */
  faults: z.array(faultSchema.extend({ listedAs: z.string().optional() })),
  /** The SHA-256 of each text file. */
  files: z.record(z.string().regex(TEXT_FILE), z.string()),
  /** A digest of each Parquet file's rows. Null for a data set of the first release, which has none. */
  rows: z.partialRecord(z.enum(DATASET_TYPES), z.string()).nullable(),
});
export type DatasetManifest = z.infer<typeof schema>;

/** Null when it is damaged. Refuses a newer one. */
export const toDatasetManifest = (stored: unknown, path: string): DatasetManifest | null =>
  readStored(stored, { version: 1, schema }, path);

/** The schema fixes the order of members, so equal manifests have equal texts. */
export const manifestText = (manifest: Omit<DatasetManifest, 'formatVersion'>): string =>
  JSON.stringify(schema.parse({ formatVersion: 1, ...manifest }));

export interface ExportedDataset {
  manifest: DatasetManifest;
  /** The files that the manifest lists, by its names for them. */
  files: Map<string, SourceFile>;
  /** The names of those that are missing, and of the text files that were edited. */
  changed: string[];
}

async function readOne(
  holder: SourceFile,
  all: SourceFile[],
  problems: Problems,
  signal: AbortSignal,
): Promise<ExportedDataset | []> {
  const stored = await readJson(holder).catch((error: unknown) => {
    if (hasCode(error, 'archive-bad-json')) return null;
    throw error;
  });
  const manifest = toDatasetManifest(stored, holder.origin);
  if (!manifest) {
    problems.add(holder.name, null, 'bad-manifest');
    return [];
  }
  const folder = holder.name.slice(0, -DATASET_MANIFEST_NAME.length);
  const byName = new Map(all.map((file) => [file.name, file]));
  const dataset: ExportedDataset = { manifest, files: new Map(), changed: [] };
  const parquet = DATASET_TYPES.flatMap((type) =>
    manifest.rows?.[type] ? PARQUET_FILES[type] : [],
  );
  for (const name of [...Object.keys(manifest.files), ...parquet]) {
    const [file, sha256] = [byName.get(folder + name), manifest.files[name]];
    if (file) dataset.files.set(name, file);
    if (
      file &&
      (!sha256 || (await hashChunks(file.read({ overwrite: true }), signal)) === sha256)
    ) {
      continue;
    }
    dataset.changed.push(name);
    problems.add(folder + name, null, file ? 'listed-file-changed' : 'listed-file-missing');
  }
  return dataset;
}

/** The second copy of each signal: its CSV, unless somebody has edited that. */
function copiesIn({ files, changed }: ExportedDataset): SourceFile[] {
  return DATASET_TYPES.flatMap((type) => {
    const isText = (name: string): boolean => name.startsWith(`${type}/`);
    const parquet = files.get(PARQUET_FILES[type]);
    const texts = [...files].flatMap(([name, file]) => (isText(name) ? file : []));
    if (!parquet) return [];
    return texts.length > 0 && changed.some(isText) ? parquet : texts;
  });
}

/** Finds the exported data sets among files, and leaves each of their rows to be read once. */
export async function readDatasets(
  all: SourceFile[],
  problems: Problems,
  signal: AbortSignal,
): Promise<{ datasets: ExportedDataset[]; files: SourceFile[] }> {
  const holders = all.filter((file) => baseName(file) === DATASET_MANIFEST_NAME);
  const datasets: ExportedDataset[] = [];
  for (const holder of holders) {
    datasets.push(...[await readOne(holder, all, problems, signal)].flat());
  }
  const unread = new Set([...holders, ...datasets.flatMap(copiesIn)]);
  return { datasets, files: all.filter((file) => !unread.has(file)) };
}

/** The data set that the read files make up, if they hold its telemetry and nothing else. */
export function wholeDataset(
  datasets: ExportedDataset[],
  read: SourceFile[],
): ExportedDataset | undefined {
  return datasets.find(({ files, changed }) => {
    const own = new Set([...files.values()].map(({ name }) => name));
    return (
      changed.every((name) => name === GROUND_TRUTH_NAME) && read.every(({ name }) => own.has(name))
    );
  });
}

/** Its faults in full, unless its labels were edited. */
export const statedFaults = (dataset?: ExportedDataset): DatasetManifest['faults'] | undefined =>
  dataset?.changed.length === 0 ? dataset.manifest.faults : undefined;
