// A collected data set on disk: its tree, and beside that the manifest, which no algorithm sees.
import { createHash, hash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { SIMULATED_MARK } from '@contract/telemetry/manifest';
import { folderEntries, type ZipEntry } from '../../formats/containers/zipStream';
import {
  DATASET_MANIFEST_NAME,
  manifestText,
  toDatasetManifest,
  type DatasetManifest,
} from '../../library/datasetManifest';
import { readJsonFile } from '../../storage/formats';
import { hashChunks } from '../../storage/hashes';
import type { DataFacts } from '../runner/jobProtocol';
import { treeIn } from './tree';

type Hashes = DatasetManifest['files'];

const manifestIn = (data: string): string => join(data, DATASET_MANIFEST_NAME);
const inOrder = (hashes: Hashes): [string, string][] =>
  Object.entries(hashes).sort(([a], [b]) => (a < b ? -1 : 1));

/** Writes files into the tree. */
export async function writeFiles(data: string, files: ZipEntry[]): Promise<Hashes> {
  const hashes: Hashes = {};
  for (const { name, text } of files) {
    const [path, whole] = [join(treeIn(data), name), createHash('sha256')];
    await mkdir(dirname(path), { recursive: true });
    await pipeline(async function* () {
      for await (const piece of text) {
        whole.update(piece);
        yield piece;
      }
    }, createWriteStream(path));
    hashes[name] = whole.digest('hex');
  }
  return hashes;
}

/**
 * Gives the data set's hash: that of what `sha256sum` prints for the text files, in order of name.
 * The manifest is among them and stands for the Parquet files, where there can be any.
 */
export async function writeManifest(
  data: string,
  manifest: Omit<DatasetManifest, 'formatVersion'>,
): Promise<string> {
  const { files, rows } = manifest;
  const text = manifestText({ ...manifest, files: Object.fromEntries(inOrder(files)) });
  await writeFile(manifestIn(data), text);
  const listed = inOrder({
    ...files,
    ...(rows && { [DATASET_MANIFEST_NAME]: hash('sha256', text) }),
  });
  return hash('sha256', listed.map(([name, sha256]) => `${sha256}  ${name}\n`).join(''));
}

/** Null for a data set that the first release stored. */
export const readManifest = async (data: string): Promise<DatasetManifest | null> =>
  toDatasetManifest(await readJsonFile(manifestIn(data)), manifestIn(data));

/** A data set of the first release has none on disk. */
async function* manifestOf(data: string, { range, faults }: DataFacts): AsyncGenerator<string> {
  const stored = await readManifest(data);
  const files: Hashes = {};
  for (const { name, text } of stored ? [] : await folderEntries(treeIn(data))) {
    files[name] = await hashChunks(text);
  }
  yield manifestText(stored ?? { range, faults, files, rows: null });
}

/** The entries of a zip that opens as an archive, and is collected into the same data set. */
export async function datasetEntries(data: string, facts: DataFacts): Promise<ZipEntry[]> {
  return [
    { name: DATASET_MANIFEST_NAME, text: manifestOf(data, facts) },
    ...(await folderEntries(treeIn(data))),
    ...(facts.simulated ? [{ name: SIMULATED_MARK, text: ['This data set is simulated.\n'] }] : []),
  ];
}
