import { hasCode } from '@contract/failure';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { readJsonFile, readStored } from '../storage/formats';
import { writeWhole } from '../storage/writeWhole';
import type { CatalogEntry, ENTRY_FORMAT } from './catalogEntry';

const ARCHIVE_ID = /^[0-9a-f]{24}$/;

/** Its schemas take a while to load, which a command can do while DuckDB opens a store. */
const entryFormat = async (): Promise<typeof ENTRY_FORMAT> =>
  (await import('./catalogEntry')).ENTRY_FORMAT;

/** The library's list. Each entry is a file, so that two processes never undo each other's work. */
export class Catalog {
  constructor(private readonly folder: string) {}

  /** Leaves out what this release cannot read. */
  async list(): Promise<CatalogEntry[]> {
    await mkdir(this.folder, { recursive: true });
    const entries: CatalogEntry[] = [];
    for (const name of await readdir(this.folder)) {
      try {
        const entry = await this.find(name.replace(/\.json$/, ''));
        if (entry) entries.push(entry);
      } catch (error) {
        if (!hasCode(error, 'newer-format')) throw error;
      }
    }
    return entries;
  }

  /** Null for an entry that is absent or damaged: opening its source writes it again. */
  async find(id: string): Promise<CatalogEntry | null> {
    return readStored(await this.read(id), await entryFormat(), this.pathOf(id));
  }

  async save(entry: CatalogEntry): Promise<void> {
    await mkdir(this.folder, { recursive: true });
    const text = JSON.stringify({ formatVersion: (await entryFormat()).version, ...entry });
    await writeWhole(this.pathOf(entry.id), (path) => writeFile(path, text));
  }

  async remove(id: string): Promise<void> {
    await rm(this.pathOf(id), { force: true });
  }

  private async read(id: string): Promise<unknown> {
    return ARCHIVE_ID.test(id) ? readJsonFile(this.pathOf(id)) : null;
  }

  private pathOf(id: string): string {
    return join(this.folder, `${id}.json`);
  }
}
