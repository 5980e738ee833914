import { Failure, hasCode } from '@contract/failure';
import { isUtf8 } from 'node:buffer';
import { hash } from 'node:crypto';
import { readdir, stat } from 'node:fs/promises';
import { basename, resolve, sep } from 'node:path';
import pLimit from 'p-limit';
import {
  baseName,
  HEAD_BYTES,
  isClutter,
  isMissing,
  placeOf,
  readerOf,
  readListed,
  readSlice,
  type Listing,
  type SourceFile,
} from '../formats/files';
import { checkFileCount, checkSize } from '../formats/containers/budget';
import { entryName } from '../formats/containers/entryName';
import { isContainer, packingOf, refusalOf } from '../formats/containers/packing';
import { listZip } from '../formats/containers/zip';
import { hashJson } from '../storage/hashes';
import { MIB } from '../store/limits';
import type { ArrivingRows } from './arrivingRows';

/** Files and folders that are read as one archive. */
export interface Source {
  /** The same for the same content, wherever it lies. */
  id: string;
  /** Also covers names and modification times: a store with this key is up to date. */
  key: string;
  name: string;
  paths: string[];
  /** On disk, before unpacking. */
  bytes: number;
  /** Zips are listed here, since `id` comes from their entries. `unwrapAll` opens the rest. */
  files: SourceFile[];
  arriving?: ArrivingRows[];
}

type SizedListing = Omit<Listing, 'identity'> & { identity: string | null; bytes: number };

/** How much of a source's small files has been kept in memory, so that they are read only once. */
interface Kept {
  bytes: number;
}

const KEPT_BYTES = 32 * MIB;
const ID_LENGTH = 24;
const FILES_AT_ONCE = 8;
const QUOTED_CHARACTERS = 120;

/** Lists the files without reading more than their directories and ends. */
export async function readSource(givenPaths: string[]): Promise<Source> {
  const paths = [...new Set(givenPaths.map((path) => resolve(path)))].sort();
  if (paths.length === 0) throw new Failure('invalid-input', { reason: 'no file was given' });
  const name = paths.map((path) => basename(path)).join(', ');
  const listings: SizedListing[] = [];
  const kept = { bytes: 0 };
  for (const path of paths) {
    const found = await listPath(path, paths.length > 1, kept).catch((error: unknown) => {
      throw isMissing(error) ? new Failure('file-missing', { path }) : error;
    });
    listings.push(...found);
  }

  const files = listings.flatMap((listing) => listing.files);
  checkFileCount(name, files.length);
  checkSize(
    name,
    files.reduce((sum, file) => sum + file.bytes, 0),
  );
  const known = listings.flatMap(({ identity }) => identity ?? []);
  const identities = (known.length > 0 ? known : listings.map(({ stamp }) => stamp)).sort();
  const stamps = listings.map(({ stamp }) => stamp);
  // RCAEval's labels are the names of folders, so there a move may change the archive.
  const labelFolders = files.filter((file) => baseName(file) === 'inject_time.txt').map(placeOf);
  return {
    id: hashJson(identities).slice(0, ID_LENGTH),
    key: hashJson([identities, stamps, files.map((file) => file.name), ...labelFolders]),
    name,
    paths,
    bytes: listings.reduce((sum, listing) => sum + listing.bytes, 0),
    files,
  };
}

async function listPath(
  path: string,
  isOneOfSeveral: boolean,
  kept: Kept,
): Promise<SizedListing[]> {
  const name = basename(path);
  const stats = await stat(path);
  if (stats.isFile()) {
    if (stats.size === 0) throw new Failure('archive-empty-file', { file: name });
    return [await listFile(path, name, { origin: path, namesZip: isOneOfSeveral, kept })];
  }
  if (!stats.isDirectory()) throw new Failure('archive-no-data', { file: name });
  return pLimit(FILES_AT_ONCE).map(await walk(path), ({ name: inner, rawPath }) => {
    const label = isOneOfSeveral ? `${name}/${inner}` : inner;
    return isUtf8(rawPath)
      ? listFile(rawPath.toString(), label, { origin: path, namesZip: true, kept })
      : listByRawPath(rawPath, label, path);
  });
}

/** Follows links to files, but not to folders, which could loop. */
async function walk(root: string): Promise<{ name: string; rawPath: Buffer }[]> {
  const files = [];
  const folders = [{ name: '', rawPath: Buffer.from(root) }];
  for (const folder of folders) {
    const entries = await readdir(folder.rawPath, { withFileTypes: true, encoding: 'buffer' });
    for (const entry of entries) {
      const ownName = isUtf8(entry.name) ? entry.name.toString() : entryName(entry.name);
      if (isClutter(ownName)) continue;
      const name = folder.name + ownName;
      const rawPath = Buffer.concat([folder.rawPath, Buffer.from(sep), entry.name]);
      if (entry.isDirectory()) folders.push({ name: `${name}/`, rawPath });
      else if (entry.isFile() || (await stat(rawPath).catch(() => null))?.isFile()) {
        files.push({ name, rawPath });
      }
      checkFileCount(basename(root), files.length + folders.length);
    }
  }
  return files.sort((a, b) => (a.name < b.name ? -1 : 1));
}

/**
 * For a name that is not UTF-8, as `unzip` leaves GBK names on Linux. Version 0.1 did not see such
 * a file, so it has no part in the id.
 */
async function listByRawPath(path: Buffer, name: string, origin: string): Promise<SizedListing> {
  const { size: bytes, mtimeMs } = await stat(path);
  const read: SourceFile['read'] = (options) => readListed(path, { bytes }, name, options);
  const files = [{ name, origin, wasChosen: false, bytes, modifiedAt: mtimeMs, read }];
  return { files, identity: null, stamp: `${bytes} ${mtimeMs}`, bytes };
}

async function listFile(
  path: string,
  name: string,
  { origin, namesZip, kept }: { origin: string; namesZip: boolean; kept: Kept },
): Promise<SizedListing> {
  const { size: bytes, mtimeMs } = await stat(path);
  const stamp = `${bytes} ${mtimeMs}`;
  const head = await readSlice(path, 0, Math.min(bytes, HEAD_BYTES));
  const wasChosen = path === origin;
  const isNamedZip = /\.zip$/i.test(name);

  const packing = packingOf(head);

  // In a folder, a zip by another name counts towards the id as any other file does.
  if (packing === 'zip' && (wasChosen || isNamedZip)) {
    try {
      const { files, identity } = await listZip(path, name, bytes);
      const named = namesZip
        ? files.map((file) => ({ ...file, name: `${name}/${file.name}` }))
        : files;
      return { files: named, identity, stamp, bytes };
    } catch (error) {
      if (wasChosen || !hasCode(error, 'archive-workbook')) throw error;
    }
  }
  if (packing === null && isNamedZip) throw whyNoZip(head, name);
  if (packing !== null && wasChosen && !isContainer(packing)) throw refusalOf(packing, name);

  const tail = bytes > HEAD_BYTES ? await readSlice(path, bytes - HEAD_BYTES, HEAD_BYTES) : '';
  const isPlain = packing === null;
  const isKept = isPlain && head.length === bytes && (kept.bytes += bytes) <= KEPT_BYTES;
  const read: SourceFile['read'] = isKept
    ? readerOf(head)
    : (options) => readListed(path, { bytes }, name, options);
  return {
    files: [{ name, origin, wasChosen, bytes, modifiedAt: mtimeMs, path, isPlain, read }],
    identity: `${bytes} ${hash('sha256', head)} ${hash('sha256', tail)}`,
    stamp,
    bytes,
  };
}

function whyNoZip(head: Buffer, file: string): Failure {
  if (head.length === 0) return new Failure('archive-empty-file', { file });
  if (head.includes(0)) return new Failure('zip-damaged', { file, reason: 'no zip header' });
  const start = head.toString().replace(/\s+/g, ' ').trim().slice(0, QUOTED_CHARACTERS);
  return new Failure('zip-is-text', { file, start });
}
