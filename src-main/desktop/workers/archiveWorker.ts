import { flushCompileCache } from 'node:module';
import type { ImportOptions } from '@contract/telemetry/archive';
import type { TelemetrySignal } from '@contract/telemetry/gaps';
import type { ArrivingRows } from '../../library/arrivingRows';
import { ArchiveLibrary } from '../../library/library';
import { runQuery, signalsReadBy, type QueryName } from '../../library/queries';
import type { WorkContext } from '../../jobs/work';
import { findHome } from '../../storage/home';
import { trackPartFiles } from '../../storage/partFiles';
import { ROW_NAMES } from '../../store/model';
import { serve } from './serve';

const home = findHome();
void trackPartFiles(home);
const library = new ArchiveLibrary({ dataDir: home.data, cacheDir: home.cache, readsEarly: true });

const methods = {
  loadFormats: async () => {
    await import('../../library/buildStore');
  },
  import: (
    { paths, options }: { paths: string[]; options?: ImportOptions },
    context: WorkContext,
  ) => library.import(paths, context, options),
  open: (id: string, context: WorkContext) => library.open(id, context),
  openEarly: ({ id, first }: { id: string; first: TelemetrySignal }) =>
    library.openEarly(id, ROW_NAMES[first]),
  list: () => library.list(),
  forget: (id: string) => library.forget(id),
  // Without progress, for which an import would first read a preview that nothing shows.
  importScratch: (
    { paths, arriving }: { paths: string[]; arriving: ArrivingRows[] },
    { signal }: WorkContext,
  ) => library.importScratch(paths, { signal }, {}, arriving),
  dropScratch: (id: string) => library.dropScratch(id),
  query: (
    { id, name, input }: { id: string; name: QueryName; input: unknown },
    context: WorkContext,
  ) =>
    library.withStore(
      id,
      (store) => runQuery(store, name, input, context),
      signalsReadBy(name, input),
    ),
  close: () => {
    // The worker is killed next, and Node writes compiled code only at an exit of its own.
    flushCompileCache();
    return library.close();
  },
};
export type ArchiveMethods = typeof methods;

serve(methods);
