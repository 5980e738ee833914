import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

// Playwright tests use this file too, so it must not import vitest.

const MOUNT = 'mount -t tmpfs -o size="$2" disk "$1" && echo mounted && cat';
const mounting = (folder, size) => ['-Urm', 'sh', '-c', MOUNT, 'sh', folder, size];

/** It takes Linux with user namespaces. */
export const CAN_MAKE_DISK =
  spawnSync('unshare', mounting(tmpdir(), '1m'), { input: '' }).status === 0;

/** A real file system that only the test sees, and that ends with it. */
export async function makeSmallDisk(megabytes) {
  const mountPoint = mkdtempSync(join(tmpdir(), 'arena-disk-'));
  const holder = spawn('unshare', mounting(mountPoint, `${megabytes}m`));
  await once(holder.stdout, 'data');
  const folder = `/proc/${holder.pid}/root${mountPoint}`;
  const filler = join(folder, 'filler');
  return {
    /** The disk, as the test reaches it. */
    folder,
    /** Databases resolve links, so their process is started `through` this and uses `inside`. */
    through: ['nsenter', '-t', String(holder.pid), '-U', '-m', '--preserve-credentials'],
    inside: mountPoint,
    fill() {
      try {
        for (const block = Buffer.alloc(2 ** 20); ;) appendFileSync(filler, block);
      } catch (error) {
        if (error.code !== 'ENOSPC') throw error;
      }
    },
    free: () => rmSync(filler),
    async close() {
      holder.stdin.end();
      await once(holder, 'exit');
      rmSync(mountPoint, { recursive: true });
    },
  };
}
