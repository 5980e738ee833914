import { app, type BrowserWindow } from 'electron';
import type { Home } from '../storage/home';
import { trackPartFiles } from '../storage/partFiles';
import { frameHandlers, isFrameCall } from './handlers/frame';
import type { Dispatch } from './ipc';
import { guardQuitting } from './leaving';
import { installMenu } from './menu';
import { createServices, type Services } from './services';

/** The recent files need the archive worker, whose start would slow the first paint. */
const RECENT_FILES_DELAY_MS = 1000;

export interface Started {
  dispatch: Dispatch;
  open: (paths: string[]) => void;
}

/** Starts everything behind the window, and opens `files`. */
export function startServices(
  home: Home,
  stores: Pick<Services, 'settings' | 'views'>,
  window: BrowserWindow,
  files: string[],
): Started {
  void trackPartFiles(home);
  const refreshMenu = (): void => {
    services.archives.list().then((library) => installMenu(services, library), services.report);
  };
  const services = createServices(home, stores, window, refreshMenu);
  const open = (paths: string[]): void => services.archives.openPaths(paths);
  guardQuitting(window, services);
  open(files);

  // Electron's own answer is a dialog with a stack, which blocks every job until it is closed.
  process.on('uncaughtException', services.report).on('unhandledRejection', services.report);
  app.once('will-quit', (event) => {
    event.preventDefault();
    void services.shutDown().finally(() => app.exit());
  });

  installMenu(services, []);
  setTimeout(refreshMenu, RECENT_FILES_DELAY_MS);

  const frame = frameHandlers(services);
  async function loadHandlers(): Promise<Dispatch> {
    const { createHandlers } = await import('./handlers');
    const { dispatchTo } = await import('./dispatch');
    return dispatchTo(createHandlers(services, frame, refreshMenu));
  }
  let handlers: Promise<Dispatch> | undefined;
  const dispatch: Dispatch = async (name, input) =>
    isFrameCall(name) ? frame[name](null) : (await (handlers ??= loadHandlers()))(name, input);
  return { dispatch, open };
}
