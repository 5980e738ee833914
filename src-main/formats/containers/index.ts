import { Failure, hasCode } from '@contract/failure';
import { stat } from 'node:fs/promises';
import { LIMITS } from '../../store/limits';
import { localPath, type SourceFile } from '../files';
import { Budget, checkSize, isPastLimit } from './budget';
import { openCompressed } from './compressed';
import { isContainer, MAGIC_BYTES, packingOf, refusalOf, type Packing } from './packing';
import { listTar } from './tar';
import { listZip } from './zip';

/** A zip with one of these is some program's document or code. */
const DOCUMENT_PARTS = ['[Content_Types].xml', 'META-INF/MANIFEST.MF', 'mimetype'];

interface Context {
  folder: string;
  signal: AbortSignal;
  budget: Budget;
}

/**
 * Replaces each container by the files in it, at any depth. Tars and zips that are not plain on
 * disk are copied to the scratch `folder`, which must stay until the files have been read.
 *
 * A source past a limit is refused. A damaged container is refused if it is the only file. Among
 * others it stays in the list, as a file that throws its `Failure` when it is read.
 */
export async function unwrapAll(
  files: SourceFile[],
  folder: string,
  signal: AbortSignal,
): Promise<SourceFile[]> {
  const bytesOnDisk = files.reduce((sum, file) => sum + (file.packedBytes ?? file.bytes), 0);
  const budget = new Budget(files.length, bytesOnDisk);
  const found = await unwrapEach(files, { folder, signal, budget }, 0, true);
  let bytes = 0;
  for (const file of found) checkSize(file.origin, (bytes += file.bytes));
  return found;
}

async function unwrapEach(
  files: SourceFile[],
  context: Context,
  depth: number,
  isAll: boolean,
): Promise<SourceFile[]> {
  const isAlone = isAll && files.length === 1;
  const found: SourceFile[] = [];
  for (const file of files) {
    context.signal.throwIfAborted();
    // The entries of a zip that `readSource` has listed are one deep already.
    const ownDepth = depth === 0 && file.path === undefined ? 1 : depth;
    try {
      found.push(...(await unwrap(file, context, ownDepth, isAlone)));
    } catch (error) {
      if (isAlone || !(error instanceof Failure) || isPastLimit(error)) throw error;
      found.push(hasCode(error, 'archive-workbook') ? file : unreadable(file, error));
    }
  }
  return found;
}

async function unwrap(
  file: SourceFile,
  context: Context,
  depth: number,
  isAlone: boolean,
): Promise<SourceFile[]> {
  const { folder, signal, budget } = context;
  const { name: label, origin } = file;
  const packing = file.isPlain ? null : await readPacking(file);
  if (!isContainer(packing)) {
    if (packing && isAlone) throw refusalOf(packing, label);
    return [file];
  }
  if (depth >= LIMITS.nesting) {
    throw new Failure('archive-too-deep', { file: label, limit: LIMITS.nesting });
  }
  if (packing === 'gzip' || packing === 'zstd') {
    return unwrap(await openCompressed(file, packing, budget), context, depth + 1, isAlone);
  }

  const path = await localPath(file, folder, signal);
  const bytes = file.path === undefined ? (await stat(path)).size : file.bytes;
  const entries =
    packing === 'tar'
      ? await listTar(path, { label, bytes }, budget, signal)
      : (await listZip(path, label, bytes)).files;
  if (packing === 'zip') {
    if (entries.some(({ name }) => DOCUMENT_PARTS.includes(name))) return [file];
    budget.addFiles(label, entries.length);
    budget.addBytes(
      label,
      entries.reduce((sum, entry) => sum + entry.bytes, 0),
    );
  }
  const prefix = isAlone && file.wasChosen ? '' : `${label}/`;
  const inner = entries.map((entry) => ({
    ...entry,
    name: prefix + entry.name,
    origin,
    wasChosen: false,
  }));
  return unwrapEach(inner, context, depth + 1, isAlone);
}

async function readPacking(file: SourceFile): Promise<Packing | null> {
  let head = Buffer.alloc(0);
  for await (const chunk of file.read({ chunkBytes: 8 * MAGIC_BYTES })) {
    head = Buffer.concat([head, chunk]);
    if (head.length >= MAGIC_BYTES) break;
  }
  return packingOf(head);
}

function unreadable(file: SourceFile, failure: Failure): SourceFile {
  const chunks: AsyncIterable<Buffer> = {
    [Symbol.asyncIterator]: () => ({ next: () => Promise.reject(failure) }),
  };
  return { ...file, path: undefined, read: () => chunks };
}
