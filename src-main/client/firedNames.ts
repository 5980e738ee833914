// AIOpsArena's history has no names, and it forgets a deleted fault, whose name stays spent.
import { hash } from 'node:crypto';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { toResult } from '@contract/failure';
import type { ServerPast } from '@contract/faults/faultWarnings';
import type { SavedFault } from '@contract/faults/savedFault';
import { nextFirings } from '@contract/faults/schedule';
import { unreachableNamespace } from '@contract/serverQuirks';
import { millisSchema, type Millis } from '@contract/time';
import { z } from 'zod';
import type { PlatformClient } from '.';
import { readJsonFile, readStored } from '../storage/formats';
import { writeWhole } from '../storage/writeWhole';

const MAX_NAMES = 20_000;
const schema = z.object({ names: z.array(z.object({ name: z.string(), dueAt: millisSchema })) });
const FORMAT = { version: 1, schema };

/** The names of the faults that this computer has seen on one server, and when each was first due. */
class FiredNames {
  private readonly path: string;

  constructor(dataFolder: string, baseUrl: string) {
    const key = hash('sha256', baseUrl).slice(0, 16);
    this.path = join(dataFolder, 'fault-names', `${key}.json`);
  }

  /** Takes note of all that the server holds now, and gives the names whose time has come. */
  async update(saved: SavedFault[], now: Millis): Promise<string[]> {
    const stored = await toResult(async () =>
      readStored(await readJsonFile(this.path), FORMAT, this.path),
    );
    const known = (stored.ok && stored.value?.names) || [];
    // One that has left the server before its time is free again.
    const fired = known.filter(({ dueAt }) => dueAt <= now);
    const spent = new Set(fired.map(({ name }) => name));
    const held = saved
      .filter(({ name }) => !spent.has(name))
      .flatMap(({ name, schedule, createdAt }) =>
        nextFirings(schedule, createdAt ?? now, 1).map((dueAt) => ({ name, dueAt })),
      );
    const names = [...fired, ...held].slice(-MAX_NAMES);
    // It only feeds a warning, so a full disk or a newer release's file must not stop a fault.
    if (stored.ok && !isDeepStrictEqual(names, known)) await toResult(() => this.write(names));
    return names.filter(({ dueAt }) => dueAt <= now).map(({ name }) => name);
  }

  private async write(names: z.infer<typeof schema>['names']): Promise<void> {
    const text = JSON.stringify({ formatVersion: FORMAT.version, names });
    await mkdir(dirname(this.path), { recursive: true });
    await writeWhole(this.path, (path) => writeFile(path, text));
  }
}

/** What AIOpsArena's saved faults, now and at earlier looks, say of a new one. Null for a lab. */
export async function recallPast(
  dataFolder: string,
  { baseUrl, faults }: PlatformClient,
  saved: SavedFault[],
  now: Millis,
): Promise<ServerPast | null> {
  if (!faults.isAIOpsArena) return null;
  return {
    firedNames: await new FiredNames(dataFolder, baseUrl).update(saved, now),
    unreachableNamespace: unreachableNamespace(saved),
  };
}
