import { existsSync, readdirSync, statSync } from 'node:fs';
import { copyFile, link, mkdir, readdir, rm, stat, statfs } from 'node:fs/promises';
import { join } from 'node:path';
import { Failure } from '@contract/failure';
import { DAY, systemClock, timeRange, type Clock, type TimeRange } from '@contract/time';
import { hashJson } from '../../storage/hashes';
import type { Home } from '../../storage/home';
import { writeWhole } from '../../storage/writeWhole';

const MAX_AGE = DAY;
/** Holds a day's export of the platform. */
const MAX_BYTES = 4e9;
const MAX_SHARE_OF_ROOM = 0.25;

/** Whose rows a slice holds, and all that chose them but their time. */
export interface SliceKey {
  server: string;
  choice: unknown;
}

const digest = (value: unknown): string => hashJson(value).slice(0, 20);
const prefixOf = ({ server, choice }: SliceKey): string => `${digest(server)}-${digest(choice)}-`;
const nameOf = (key: SliceKey, { start, end }: TimeRange): string =>
  `${prefixOf(key)}${start}-${end}`;

/** The app and the command line share one. */
export const sliceCacheOf = ({ cache }: Pick<Home, 'cache'>): SliceCache =>
  new SliceCache(join(cache, 'slices'));

/**
 * Downloaded stretches of time, one file each. Several processes may use the folder at once, and a
 * full or read-only one only means that nothing is kept.
 */
export class SliceCache {
  private readonly inUse = new Map<string, Promise<unknown>>();

  constructor(
    private readonly folder: string,
    private readonly limits: { clock?: Clock; maxBytes?: number } = {},
  ) {}

  /** Those that are kept, and those that this process is getting. */
  ranges(key: SliceKey): TimeRange[] {
    const prefix = prefixOf(key);
    const kept = this.names().filter((name) => name.startsWith(prefix) && this.isFresh(name));
    return [...kept, ...this.inUse.keys().filter((name) => name.startsWith(prefix))].map((name) => {
      const [start = 0, end = 0] = name.slice(prefix.length).split('-').map(Number);
      return timeRange(start, end);
    });
  }

  /** Runs `work` once no other has this slice in hand, so that two screens share one download. */
  exclusively<T>(
    key: SliceKey,
    range: TimeRange,
    signal: AbortSignal | undefined,
    work: () => Promise<T>,
  ): Promise<T> {
    const name = nameOf(key, range);
    const earlier = this.inUse.get(name);
    const done = earlier ? unlessCancelled(earlier, signal).then(work) : work();
    const all: Promise<unknown> = Promise.allSettled([earlier, done]).then(
      () => this.inUse.get(name) === all && this.inUse.delete(name),
    );
    this.inUse.set(name, all);
    return done;
  }

  /** Puts a kept slice at `path`, where it outlasts its removal here. It must not be written to. */
  async take(key: SliceKey, range: TimeRange, path: string): Promise<boolean> {
    const name = nameOf(key, range);
    return this.isFresh(name) && succeeds(linkOrCopy(join(this.folder, name), path));
  }

  /** False if there was no room. The file at `path` must not be written to afterwards. */
  async keep(key: SliceKey, range: TimeRange, path: string): Promise<boolean> {
    const kept = join(this.folder, nameOf(key, range));
    await this.remove(key, range);
    await succeeds(mkdir(this.folder, { recursive: true }).then(() => linkOrCopy(path, kept)));
    await this.prune();
    return existsSync(kept);
  }

  async remove(key: SliceKey, range: TimeRange): Promise<void> {
    await this.removeFile(nameOf(key, range));
  }

  async forget(server: string): Promise<void> {
    for (const name of this.names()) {
      if (name.startsWith(digest(server))) await this.removeFile(name);
    }
  }

  /** Removes what is too old, and the oldest of what is too much. */
  async prune(): Promise<void> {
    const files = [];
    for (const name of await readdir(this.folder).catch(() => [])) {
      const found = await stat(join(this.folder, name)).catch(() => null);
      if (found) files.push({ name, bytes: found.size, savedAt: found.mtimeMs });
    }
    const disk = await statfs(this.folder).catch(() => null);
    const free = disk?.blocks ? disk.bavail * disk.bsize : Infinity;
    const used = files.reduce((sum, { bytes }) => sum + bytes, 0);
    let room = Math.min(this.limits.maxBytes ?? MAX_BYTES, (free + used) * MAX_SHARE_OF_ROOM);
    for (const { name, bytes, savedAt } of files.sort((a, b) => b.savedAt - a.savedAt)) {
      if (!this.isYoung(savedAt) || (room -= bytes) < 0) await this.removeFile(name);
    }
  }

  /** Not async, so that no other download can choose its slice between our look and our choice. */
  private names(): string[] {
    try {
      return readdirSync(this.folder);
    } catch {
      return [];
    }
  }

  private isFresh(name: string): boolean {
    try {
      return this.isYoung(statSync(join(this.folder, name)).mtimeMs);
    } catch {
      return false;
    }
  }

  /** A clock that was put back must not keep a file for ever. */
  private isYoung(savedAt: number): boolean {
    return Math.abs((this.limits.clock ?? systemClock)() - savedAt) < MAX_AGE;
  }

  private removeFile(name: string): Promise<boolean> {
    return succeeds(rm(join(this.folder, name), { force: true }));
  }
}

const succeeds = (work: Promise<unknown>): Promise<boolean> =>
  work.then(
    () => true,
    () => false,
  );

const linkOrCopy = (from: string, to: string): Promise<void> =>
  link(from, to).catch(() => writeWhole(to, (temporary) => copyFile(from, temporary)));

async function unlessCancelled(work: Promise<unknown>, signal?: AbortSignal): Promise<void> {
  const ended = Promise.withResolvers<unknown>();
  signal?.addEventListener('abort', ended.resolve);
  if (!signal?.aborted) await Promise.race([work, ended.promise]);
  signal?.removeEventListener('abort', ended.resolve);
  if (signal?.aborted) throw new Failure('cancelled');
}
