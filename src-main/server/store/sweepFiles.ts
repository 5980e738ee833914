import type { Database } from './database';
import type { Folders } from './folders';

/** Removes the files of what is no longer in the database. */
export async function sweepFiles(database: Database, folders: Folders): Promise<void> {
  const idsIn = (table: string): number[] =>
    (database.all(`SELECT id FROM ${table}`) as { id: number }[]).map(({ id }) => id);
  await Promise.all([
    folders.sweep('algorithms', idsIn('algorithms')),
    folders.sweep('datasets', idsIn('datasets')),
    folders.sweep('logs', idsIn('tasks')),
  ]);
}
