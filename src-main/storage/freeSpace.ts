import { statfs } from 'node:fs/promises';
import { dirname } from 'node:path';
import { Failure } from '@contract/failure';

/** What a download leaves free, so that settings and notes can still be saved. */
const RESERVE_BYTES = 16e6;

/** Refuses a download to `path` that cannot fit. Pass 0 while its size is unknown. */
export async function requireRoomToDownload(path: string, bytes: number): Promise<void> {
  const folder = dirname(path);
  // Some network drives give no figures. Writing then tells.
  const disk = await statfs(folder).catch(() => null);
  if (!disk || disk.blocks === 0) return;
  const [needed, free] = [bytes + RESERVE_BYTES, disk.bavail * disk.bsize];
  if (free >= needed) return;
  throw new Failure('download-needs-space', {
    path: folder,
    needed: Math.ceil(needed / 1e6),
    free: Math.floor(free / 1e6),
  });
}
