import { Failure } from '@contract/failure';
import { randomUUID } from 'node:crypto';
import { open, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { MIB } from '../store/limits';

export const CHUNK_BYTES = MIB;
export const HEAD_BYTES = 64 * 1024;
const HEAD_LINES = 3;

/** A file on disk or in a container: a zip, tar, gzip or zstd. */
export interface SourceFile {
  /** For people, with forward slashes. It is never used as a path. */
  name: string;
  /** The chosen file or folder that it came from. */
  origin: string;
  /** The user named this very file, not a zip, tar or folder that holds it. */
  wasChosen: boolean;
  /** An estimate for a large gzip or zstd file, which does not state its size. */
  bytes: number;
  /** What it takes up in its zip. */
  packedBytes?: number;
  /** In milliseconds. An entry of a zip or tar has its own. */
  modifiedAt: number;
  /** The format of the file that this is the CSV of. */
  convertedFrom?: string;
  /** Where it lies on disk just as it is read. See `localPath`. */
  path?: string;
  /** Its first bytes have shown that it is neither a container nor packed. */
  isPlain?: boolean;
  /** Throws, at the latest after the last chunk, when the content is damaged. */
  read(options?: ReadOptions): AsyncIterable<Buffer>;
}

export interface ReadOptions {
  chunkBytes?: number;
  /** Lets each chunk overwrite the one before, which is quicker than finding new memory. */
  overwrite?: boolean;
}

/** Some files, with two cheap digests of them. */
export interface Listing {
  files: SourceFile[];
  /** Comes from content alone, so it survives a copy. */
  identity: string;
  /** Changes whenever the files may have been written to. */
  stamp: string;
}

export const baseName = (file: SourceFile): string =>
  file.name.slice(file.name.lastIndexOf('/') + 1);

/** The names of the folders and zips around a file, outermost first, and then its own. */
export const placeOf = (file: SourceFile): string[] => `${file.origin}/${file.name}`.split(/[\\/]/);

export function isMissing(error: unknown): boolean {
  return ['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '');
}

/** What macOS, Office and version control leave beside the data. */
export function isClutter(name: string): boolean {
  return name.split('/').some((part) => /^(__MACOSX$|\._|\.DS_Store$|\.git$|~\$)/.test(part));
}

/** Yields `bytes` of a file from `start`, or fewer if it ends before. */
export async function* readChunks(
  path: string | Buffer,
  { start = 0, bytes = Infinity }: { start?: number; bytes?: number },
  { chunkBytes = CHUNK_BYTES, overwrite = false }: ReadOptions = {},
): AsyncGenerator<Buffer> {
  const handle = await open(path);
  try {
    let space: Buffer | undefined;
    for (let done = 0; done < bytes;) {
      const wanted = Math.min(chunkBytes, bytes - done);
      if (!space || !overwrite) space = Buffer.allocUnsafe(wanted);
      const { bytesRead } = await handle.read(space, 0, wanted, start + done);
      if (bytesRead === 0) return;
      done += bytesRead;
      yield space.subarray(0, bytesRead);
    }
  } finally {
    await handle.close();
  }
}

/** Yields a stretch of a file that was there when the file was listed. */
export async function* readListed(
  path: string | Buffer,
  range: { start?: number; bytes: number },
  file: string,
  options?: ReadOptions,
): AsyncGenerator<Buffer> {
  let bytes = 0;
  for await (const chunk of readChunks(path, range, options)) {
    bytes += chunk.length;
    yield chunk;
  }
  if (bytes < range.bytes) throw new Failure('archive-file-shrank', { file });
}

/** A path for what cannot stream: the file's own, or that of a copy in the scratch `folder`. */
export async function localPath(
  file: SourceFile,
  folder: string,
  signal?: AbortSignal,
): Promise<string> {
  if (file.path === undefined) {
    const copy = join(folder, randomUUID());
    await writeFile(copy, file.read({ overwrite: true }), { signal });
    return copy;
  }
  const { size } = await stat(file.path);
  if (size < file.bytes) throw new Failure('archive-file-shrank', { file: file.name });
  return file.path;
}

/** Reads from memory. A stream would take longer to set up than a small file takes to read. */
export const readerOf = (content: Buffer): SourceFile['read'] =>
  async function* () {
    yield await Promise.resolve(content);
  };

/** The same file, read from memory. */
export const inMemory = (file: SourceFile, content: Buffer): SourceFile => ({
  ...file,
  path: undefined,
  bytes: content.length,
  read: readerOf(content),
});

/** Most files are one chunk here. That is not copied, unless it would keep a larger buffer alive. */
function joined(chunks: Buffer[]): Buffer {
  const [only] = chunks;
  const isWhole = only && chunks.length === 1 && only.length === only.buffer.byteLength;
  return isWhole ? only : Buffer.concat(chunks);
}

export async function readSlice(path: string, start: number, bytes: number): Promise<Buffer> {
  return joined(await Array.fromAsync(readChunks(path, { start, bytes })));
}

/** The start of a file, enough to tell what it is, even when it has thousands of columns. */
export async function readHead(file: SourceFile): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  let lineEnds = 0;
  for await (const chunk of file.read({ chunkBytes: HEAD_BYTES })) {
    chunks.push(chunk);
    bytes += chunk.length;
    let at = -1;
    while (lineEnds < HEAD_LINES && (at = chunk.indexOf('\n', at + 1)) >= 0) lineEnds++;
    if (bytes >= (lineEnds >= HEAD_LINES ? HEAD_BYTES : CHUNK_BYTES)) break;
  }
  return joined(chunks);
}
