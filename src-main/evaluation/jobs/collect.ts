import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { DatasetType } from '@contract/evaluation/algorithms';
import { Failure } from '@contract/failure';
import type { TimeRange } from '@contract/time';
import { GROUND_TRUTH_NAME } from '../../formats/datasets/groundTruth';
import {
  statedFaults,
  type DatasetManifest,
  type ExportedDataset,
} from '../../library/datasetManifest';
import { readSource } from '../../library/source';
import { Store } from '../../store/store';
import { removeTree } from '../runner/files';
import { writeFiles, writeManifest } from './datasetFiles';
import { digestFullRows, saveFullRows, signalsOf } from './fullRows';
import { findLabelAttributes } from './labelAttributes';
import { asUploaded, isWithin } from './labels';
import { readPresence } from './presence';
import type { DataFacts, Jobs, ShopWindow, UploadedArchive } from '../runner/jobProtocol';
import { storeFiles } from './storeFiles';
import { adoptStore, importStore, importTree } from './stores';
import { faultsOf, groundTruthFile, telemetryFiles, treeIn } from './tree';
import { warningsOf } from './warnings';

interface Folders {
  data: string;
  scratch: string;
}

/** The telemetry of a tree, as the manifest lists it. */
type Written = Pick<DatasetManifest, 'files' | 'rows'>;
type Telemetry = Written & Pick<DataFacts, 'signals' | 'presence' | 'labelAttributes'>;

async function withFullRows(
  files: Written['files'],
  store: Store,
  { data, scratch }: Folders,
): Promise<Written> {
  await saveFullRows(store, data);
  return { files, rows: await digestFullRows(data, scratch) };
}

/** Takes an export's files as they are, which keeps its hash. Null if its Parquet was edited. */
async function copyDataset(
  { manifest, files }: ExportedDataset,
  { data, scratch }: Folders,
): Promise<Written | null> {
  const telemetry = [...files].filter(([name]) => name !== GROUND_TRUTH_NAME);
  await writeFiles(
    data,
    telemetry.map(([name, file]) => ({ name, text: file.read() })),
  );
  const rows = manifest.rows && (await digestFullRows(data, scratch));
  if (isDeepStrictEqual(rows, manifest.rows)) return { files: manifest.files, rows };
  await removeTree(treeIn(data));
  return null;
}

/** Fills the tree from the store at `path`, which then becomes the data set's own. */
async function fromStore(
  path: string,
  range: TimeRange,
  { data, scratch }: Folders,
  write: (store: Store) => Promise<Written>,
  isCheckedAnew = false,
): Promise<Telemetry> {
  const store = await Store.open(path, join(scratch, 'spill'));
  const telemetry = await Promise.try(async () => {
    const written = await write(store);
    // A data set of the first release keeps its scores along with its hash.
    const found = (written.rows !== null || isCheckedAnew) && {
      presence: await readPresence(store, range),
      labelAttributes: await findLabelAttributes(store),
    };
    return { ...written, signals: signalsOf(store), ...found };
  }).finally(() => store.close());
  await adoptStore(path, store.summary, data);
  return telemetry;
}

/** Adds the labels and the manifest to the telemetry. */
async function finish(
  data: string,
  { files, rows, ...found }: Telemetry,
  { range, faults: all, simulated }: Pick<DataFacts, 'range' | 'faults' | 'simulated'>,
): Promise<DataFacts> {
  const faults = all.filter((fault) => isWithin(fault, range));
  const labels = await writeFiles(data, [groundTruthFile(faults)]);
  const manifest = { range, faults: all, files: { ...files, ...labels }, rows };
  return { range, faults, simulated, ...found, hash: await writeManifest(data, manifest) };
}

async function fromArchive(
  { archive, options, isCheckedAnew, withWarnings }: UploadedArchive,
  folders: Folders,
): Promise<DataFacts> {
  const { data, scratch } = folders;
  const { path, summary, dataset, labelFiles } = await importStore(archive, scratch, options);
  const { range, simulated } = summary;
  if (!range) throw new Failure('dataset-empty');
  const faults = statedFaults(dataset) ?? (await asUploaded(summary.faults, labelFiles));
  const telemetry = await fromStore(
    path,
    range,
    folders,
    async (store) =>
      (dataset && (await copyDataset(dataset, folders))) ??
      withFullRows(await writeFiles(data, await storeFiles(store)), store, folders),
    isCheckedAnew,
  );
  const facts = await finish(data, telemetry, { range, faults, simulated });
  return {
    ...facts,
    archiveId: (await readSource(archive)).id,
    ...(withWarnings && { warnings: warningsOf(summary, faults.length - facts.faults.length) }),
  };
}

async function fromWindow(
  window: ShopWindow,
  signals: readonly DatasetType[],
  folders: Folders,
): Promise<DataFacts> {
  const { data, scratch } = folders;
  const about = { range: window.range, faults: faultsOf(window), simulated: true };
  if (signals.length === 0) return finish(data, { files: {}, rows: {}, signals: [] }, about);
  const tree = [...telemetryFiles(window, signals)];
  if (!tree.some(({ rowsOf }) => rowsOf)) throw new Failure('dataset-empty');
  const files = await writeFiles(data, tree);
  const telemetry = await fromStore(
    await importTree(data, scratch),
    about.range,
    folders,
    (store) => withFullRows(files, store, folders),
  );
  return finish(data, telemetry, about);
}

/** Writes a window or an archive as the standard tree, with its manifest and its store. */
export const collect = (
  { source, signals, data }: Jobs['collect']['input'],
  scratch: string,
): Promise<DataFacts> =>
  'archive' in source
    ? fromArchive(source, { data, scratch })
    : fromWindow(source.window, signals, { data, scratch });
