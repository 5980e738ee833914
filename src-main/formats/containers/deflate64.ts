import type { CreateReadableOptions, Entry } from '@zip.js/zip.js/lib/zip-core.js';
import { readListed, readSlice } from '../files';

async function listEntries(path: string, label: string, size: number): Promise<Entry[]> {
  // The build is CommonJS, and this part of the library cannot be required.
  const { configure, Reader, ZipReader } = await import('@zip.js/zip.js/lib/zip-core.js');
  configure({
    useWebWorkers: false,
    // Its default is one entry for each core, and a further one would wait for them.
    maxWorkers: 1000,
    // A piece is inflated whole before its size is checked, and Deflate64 can grow 29,000-fold.
    chunkSize: 16 * 1024,
  });

  class ZipOnDisk extends Reader<string> {
    override size = size;

    override readUint8Array(start: number, bytes: number): Promise<Uint8Array> {
      return readSlice(path, start, bytes).then((slice) => new Uint8Array(slice));
    }

    override createReadable(range: CreateReadableOptions = {}): ReadableStream {
      const { offset: start = 0, size: bytes = size - start } = range;
      return ReadableStream.from(readListed(path, { start, bytes }, label));
    }
  }
  // Tolerant, since names are never used as paths.
  return new ZipReader(new ZipOnDisk(path), { strictness: 'tolerant' }).getEntries();
}

/** Streams the entry whose local header is at `offset`. The caller checks its CRC. */
export type Inflate64 = (offset: number, chunkBytes: number) => AsyncGenerator<Buffer>;

/** Windows Explorer packs large files as Deflate64, which Node's zlib cannot read. */
export async function openDeflate64(
  path: string,
  label: string,
  bytes: number,
): Promise<Inflate64> {
  const listed = await listEntries(path, label, bytes);
  const entries = new Map(listed.map((entry) => [entry.offset, entry]));
  return (offset, chunkBytes) => joinPieces(inflate(entries.get(offset)), chunkBytes);
}

function inflate(entry: Entry | undefined): AsyncIterable<Uint8Array> {
  if (entry?.directory !== false) throw new Error('an entry is not where the directory says');
  let output: TransformStreamDefaultController | undefined;
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>({
    start: (controller) => void (output = controller),
  });
  entry.getData(writable).catch((error: unknown) => output?.error(error));
  return readable;
}

async function* joinPieces(
  pieces: AsyncIterable<Uint8Array>,
  chunkBytes: number,
): AsyncGenerator<Buffer> {
  const held: Uint8Array[] = [];
  let bytes = 0;
  for await (const piece of pieces) {
    held.push(piece);
    bytes += piece.length;
    if (bytes < chunkBytes) continue;
    bytes = 0;
    yield Buffer.concat(held.splice(0));
  }
  if (bytes > 0) yield Buffer.concat(held);
}
