import { existsSync } from 'node:fs';
import { mkdir, open, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { toFailureData, type FailureData } from '@contract/failure';
import { faultEffectSchema } from '@contract/faults/faultDefinition';
import type { Target } from '@contract/targets/target';
import { millisSchema } from '@contract/time';
import { z } from 'zod';
import { readJsonFile, readStored } from '../../storage/formats';
import { hashJson } from '../../storage/hashes';
import type { Home } from '../../storage/home';
import { writeWhole } from '../../storage/writeWhole';

const entrySchema = z.object({
  id: z.uuid(),
  /** Null once its runner has closed without being able to undo it. */
  owner: z.object({ pid: z.int().positive(), birth: z.string().nullable() }).nullable(),
  written: millisSchema,
  order: z.object({
    name: z.string(),
    service: z.string(),
    pods: z.array(z.string()),
    effect: faultEffectSchema,
    duration: millisSchema,
  }),
  /** The driver's undo step. */
  handle: z.unknown(),
  observed: z
    .object({ start: millisSchema, end: millisSchema, pods: z.array(z.string()) })
    .nullable(),
});
export type JournalEntry = z.infer<typeof entrySchema>;

const FORMAT = { version: 1, schema: entrySchema };

/** By name rather than path, so that a moved or copied target file still finds its faults. */
export function faultsFolder({ data }: Pick<Home, 'data'>, { name, faults }: Target): string {
  return join(data, 'faults', hashJson([name, faults?.kind]).slice(0, 16));
}

/** The faults that may be in place. Each has its own file, so processes share it without a lock. */
export class Journal {
  private readonly folder: string;

  constructor(faultsFolder: string) {
    this.folder = join(faultsFolder, 'journal');
  }

  /** Resolves once the entry would survive a power cut. */
  async write(entry: JournalEntry): Promise<void> {
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    const text = JSON.stringify({ formatVersion: FORMAT.version, ...entry });
    await writeWhole(this.path(entry.id, 'json'), (path) => writeFile(path, text));
    if (process.platform === 'win32') return;
    const folder = await open(this.folder, 'r');
    await folder.sync().finally(() => folder.close());
  }

  /** A file that cannot be read is left as it is, and hides no other. */
  async read(): Promise<{
    entries: JournalEntry[];
    unreadable: { name: string; failure: FailureData }[];
  }> {
    const entries = [];
    const unreadable = [];
    const names = existsSync(this.folder) ? await readdir(this.folder) : [];
    for (const name of names.filter((one) => one.endsWith('.json'))) {
      const path = join(this.folder, name);
      let failure: FailureData = { code: 'fault-journal-damaged', params: { path } };
      try {
        const entry = readStored(await readJsonFile(path), FORMAT, path);
        if (entry) entries.push(entry);
        if (entry || !existsSync(path)) continue;
      } catch (error) {
        failure = toFailureData(error);
      }
      unreadable.push({ name, failure });
    }
    return { entries: entries.sort((a, b) => a.written - b.written), unreadable };
  }

  async remove(id: string): Promise<void> {
    await rm(this.path(id, 'json'), { force: true });
    await rm(this.path(id, 'stop'), { force: true });
  }

  /** Tells the fault's owner that another process ends it. */
  requestStop(id: string): Promise<void> {
    return writeFile(this.path(id, 'stop'), '');
  }

  isStopRequested(id: string): boolean {
    return existsSync(this.path(id, 'stop')) || !existsSync(this.path(id, 'json'));
  }

  private path(id: string, extension: string): string {
    return join(this.folder, `${id}.${extension}`);
  }
}
