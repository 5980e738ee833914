import { join, resolve } from 'node:path';
import { app, Menu, nativeTheme } from 'electron';
import { createHandlers } from './desktop/handlers';
import { answerCalls } from './desktop/ipc';
import { describeVersions } from './desktop/help';
import { log, startLog } from './desktop/log';
import { installMenu } from './desktop/menu';
import { createServices } from './desktop/services';
import { openSettings } from './desktop/stores/settings';
import { declareAppScheme, openWindow } from './desktop/window';
import { findHome } from './storage/home';
import { trackPartFiles } from './storage/partFiles';

/** After the program, and the app's folder when it is not packaged, all but flags are files. */
function filesOnCommandLine(): string[] {
  const words = process.argv.slice(1).filter((word) => !word.startsWith('-'));
  return words.slice(app.isPackaged ? 0 : 1).map((word) => resolve(word));
}

function start(files: string[]): void {
  startLog(home.logs);
  log.info(`Started: ${describeVersions().join(', ')}`);
  void trackPartFiles(home);
  const settings = openSettings(home.data);
  nativeTheme.themeSource = settings.content.preferences.theme;
  const window = openWindow(settings, files.length > 0 ? '/archives' : '/');
  const refreshMenu = (): void => {
    services.archives.list().then((library) => installMenu(services, library), services.report);
  };
  const services = createServices(home, settings, window, refreshMenu);
  const open = (paths: string[]): void => services.archives.openPaths(paths);

  answerCalls(window, createHandlers(services, refreshMenu), open);
  installMenu(services, []);
  // The recent files need the archive worker, whose start would slow the first paint.
  window.webContents.once('did-finish-load', () => setTimeout(refreshMenu, 500));
  open(files);

  // Electron's own answer is a dialog with a stack, which blocks every job until it is closed.
  process.on('uncaughtException', services.report).on('unhandledRejection', services.report);
  app.on('second-instance', (_event, _argv, _folder, theirFiles) => {
    if (window.isMinimized()) window.restore();
    window.focus();
    open(theirFiles as string[]);
  });
  app.on('open-file', (_event, path) => open([path]));
  app.on('window-all-closed', () => app.quit());
  app.once('will-quit', (event) => {
    event.preventDefault();
    void services.shutDown().finally(() => app.exit());
  });
}

const home = findHome();
const files = filesOnCommandLine();
// Chromium's own files, and with them the lock that allows one instance for each data folder.
app.setPath('userData', join(home.data, 'chromium'));

if (app.requestSingleInstanceLock(files)) {
  declareAppScheme();
  Menu.setApplicationMenu(null);
  void app.whenReady().then(() => start(files));
} else {
  app.quit();
}
