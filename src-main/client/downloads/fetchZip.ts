import { writeFile } from 'node:fs/promises';
import { Failure } from '@contract/failure';
import { requireRoomToDownload } from '../../storage/freeSpace';
import type { Endpoint } from '../endpoints';
import type { Call, Transport } from '../http/transport';
import { zipEntries } from './zipEntries';

const ZIP_TYPES = /^application\/(?:zip|x-zip-compressed|octet-stream)/i;
const HEAD_LENGTH = 4096;

export interface ZipContents {
  /** Whether any table has a row, or any ground truth a fault. */
  hasRows: boolean;
  names: string[];
}

function showsRows(name: string, head: string): boolean {
  if (name.endsWith('.csv')) return /\n\s*\S/.test(head);
  return name.endsWith('.json') && /\[\s*[^\s\]]/.test(head);
}

/** Downloads to `path`, then reads the zip through to prove it whole. */
export async function fetchZip(
  transport: Transport,
  endpoint: Endpoint,
  call: Call,
  path: string,
): Promise<ZipContents> {
  // A place that cannot be written to fails now, not after minutes of waiting.
  await writeFile(path, '');
  await requireRoomToDownload(path, 0);
  const signal = transport.signalFor(call);
  const limit = { route: endpoint.path, maxBytes: transport.connection.limits.download };
  return transport.stream(endpoint, ZIP_TYPES, call, async ({ body, statedBytes }) => {
    await requireRoomToDownload(path, statedBytes);
    await writeFile(path, body);
    return checkZip(path, { signal, limit });
  });
}

/** Throws unless the zip is whole, and unpacks to no more than the limit. */
export async function checkZip(
  path: string,
  { signal, limit }: { signal: AbortSignal; limit?: { route: string; maxBytes: number } },
): Promise<ZipContents> {
  const contents: ZipContents = { hasRows: false, names: [] };
  let unpacked = 0;
  for await (const { name, bytes, content } of zipEntries(path)) {
    unpacked += bytes;
    if (limit && unpacked > limit.maxBytes) {
      const mebibytes = Math.floor(limit.maxBytes / 2 ** 20);
      throw new Failure('answer-too-large', { route: limit.route, mebibytes });
    }
    let head = '';
    for await (const chunk of content) {
      if (signal.aborted) throw new Failure('cancelled');
      if (head.length < HEAD_LENGTH) head += chunk.toString('latin1', 0, HEAD_LENGTH);
    }
    contents.hasRows ||= showsRows(name, head);
    contents.names.push(name);
  }
  return contents;
}
