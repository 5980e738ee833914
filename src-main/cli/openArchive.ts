import type { Archive, ArchiveSummary } from '@contract/telemetry/archive';
import { MINUTE } from '@contract/time';
import type { ArchiveLibrary } from '../library/library';
import type { Store } from '../store/store';
import { findHome } from '../storage/home';
import { importOptionsOf, type ImportFlags } from './importFlags';
import { withProgress } from './output';

/**
 * Imports FILE… as one archive, or reuses its store, and runs `work` on it. Problems with the
 * input get a warning.
 */
export async function openArchive<T>(
  paths: string[],
  flags: ImportFlags,
  work: (store: Store, archive: Archive) => Promise<T>,
): Promise<T> {
  return withLibrary(async (library) => {
    const archive = await withProgress('Importing', (context) =>
      library.import(paths, context, importOptionsOf(flags)),
    );
    await warnAbout(archive.summary);
    return library.withStore(archive.id, (store) => work(store, archive));
  });
}

/** As `openArchive`, but the import is not kept, and so neither are `flags`. */
export async function openOnce<T>(
  paths: string[],
  flags: ImportFlags,
  work: (store: Store) => Promise<T>,
): Promise<T> {
  return withLibrary(async (library) => {
    const { id, summary } = await withProgress('Importing', (context) =>
      library.importScratch(paths, context, importOptionsOf(flags)),
    );
    await warnAbout(summary);
    return library.withStore(id, work);
  });
}

async function withLibrary<T>(work: (library: ArchiveLibrary) => Promise<T>): Promise<T> {
  const { ArchiveLibrary } = await import('../library/library');
  const home = findHome();
  const library = new ArchiveLibrary({
    dataDir: home.data,
    cacheDir: home.cache,
    reopenGraceMs: MINUTE,
  });
  try {
    return await work(library);
  } finally {
    await library.close();
  }
}

/** Loaded late, so that its schemas do not hold up the opening of the store. */
async function warnAbout(summary: ArchiveSummary): Promise<void> {
  (await import('./archiveWarnings')).warnAbout(summary);
}
