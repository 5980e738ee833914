import { crc32 } from 'node:zlib';
import { Failure } from '@contract/failure';
import { openPromise, type Entry, type ZipFile } from 'yauzl';

export interface ZipEntry {
  /** As stored, so never to be used as a path. */
  name: string;
  bytes: number;
  /** Fails at its end if the CRC is wrong. */
  content: AsyncIterable<Buffer>;
}

const damaged = (): Failure => new Failure('download-damaged');

async function* readContent(zip: ZipFile, entry: Entry): AsyncGenerator<Buffer> {
  let crc = 0;
  try {
    for await (const chunk of await zip.openReadStreamPromise(entry)) {
      crc = crc32(chunk as Buffer, crc);
      yield chunk as Buffer;
    }
  } catch {
    throw damaged();
  }
  if (crc !== entry.crc32) throw damaged();
}

/** The files of a downloaded zip. Anything wrong with it is `download-damaged`. */
export async function* zipEntries(path: string): AsyncGenerator<ZipEntry> {
  let zip: ZipFile | undefined;
  try {
    // Undecoded, because yauzl would refuse the `../` names of the platform's own sample.
    zip = await openPromise(path, { decodeStrings: false, autoClose: false });
    for await (const entry of zip.eachEntry()) {
      const name = entry.fileNameRaw.toString().replaceAll('\\', '/');
      if (name.endsWith('/')) continue;
      yield { name, bytes: entry.uncompressedSize, content: readContent(zip, entry) };
    }
  } catch {
    throw damaged();
  } finally {
    zip?.close();
  }
}
