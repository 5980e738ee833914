import { randomBytes } from 'node:crypto';
import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { Home } from './home';
import { isRunning } from './isRunning';

const PART_NAME = /^\.arena-(\d+)-[0-9a-f]{12}\.part$/;

/** Holds a note for each file being written: its name, with its folder as the content. */
let register: string | null = null;

/**
 * A killed process leaves its half-written files in the user's own folders. Each process that
 * saves files calls this at its start, to remove those of dead ones and to register its own.
 */
export async function trackPartFiles({ cache }: Pick<Home, 'cache'>): Promise<void> {
  const notes = (register = join(cache, 'parts'));
  for (const name of await readdir(notes).catch(() => [])) {
    const owner = PART_NAME.exec(name)?.[1];
    if (owner === undefined || isRunning(Number(owner))) continue;
    // What stays, as on a drive that is unplugged, is tried again at the next start.
    await removeLeftover(notes, name).catch(() => undefined);
  }
}

async function removeLeftover(notes: string, name: string): Promise<void> {
  const folder = await readFile(join(notes, name), 'utf8');
  // The note is empty if its process died while writing it, before there was a file.
  for (const entry of folder ? await readdir(folder) : []) {
    if (entry.startsWith(name)) await rm(join(folder, entry), { force: true });
  }
  await rm(join(notes, name), { force: true });
}

/** Lends a hidden path in `folder`. It covers helper files whose names start with it, too. */
export async function withPartFile<T>(
  folder: string,
  work: (path: string) => Promise<T>,
): Promise<T> {
  const name = `.arena-${process.pid}-${randomBytes(6).toString('hex')}.part`;
  const notes = register;
  if (!notes) return work(join(folder, name));
  const note = join(notes, name);
  // A cache that is full or read-only must not stop a save to another disk.
  await mkdir(notes, { recursive: true })
    .then(() => writeFile(note, resolve(folder)))
    .catch(() => undefined);
  try {
    return await work(join(folder, name));
  } finally {
    await rm(note, { force: true }).catch(() => undefined);
  }
}
