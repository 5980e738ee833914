import { app, nativeTheme } from 'electron';
import type { Home } from '../storage/home';
import { failToStart } from './failToStart';
import { describeVersions } from './help';
import { answerCalls, type Dispatch } from './ipc';
import { log, logFailure, startLog } from './log';
import { allowNotifications } from './notifications';
import type { Started } from './startServices';
import { openSettings } from './stores/settings';
import { Views } from './stores/Views';
import { openWindow, whenPageIsServed } from './window';

/**
 * Opens the window, once Electron is ready. The page cannot load while main is busy, so the rest
 * waits until the page has work of its own: the services load while its script starts, and the
 * handlers with the first call that needs them.
 */
export function start(home: Home, files: string[]): void {
  startLog(home.logs);
  log.info(`Started: ${describeVersions().join(', ')}`);
  allowNotifications();
  const settings = openSettings(home.data);
  nativeTheme.themeSource = settings.content.preferences.theme;
  const views = new Views(home.data, (error) => logFailure('The saved views', error));
  // Files that are named at launch take the place of the last run's archive.
  if (files.length > 0) views.update({ archiveId: null });
  const window = openWindow(settings, files.length > 0 ? '/archives' : views.content.screen);

  let starting: Promise<Started> | undefined;
  const started = (): Promise<Started> =>
    (starting ??= import('./startServices').then(({ startServices }) =>
      startServices(home, { settings, views }, window, files),
    ));
  whenPageIsServed(() => setImmediate(() => void started().catch(failToStart)));
  const dispatch: Dispatch = async (name, input) => (await started()).dispatch(name, input);
  const open = (paths: string[]): void => void started().then((rest) => rest.open(paths));
  answerCalls(window, dispatch, open);

  app.on('second-instance', (_event, _argv, _folder, theirFiles) => {
    if (window.isMinimized()) window.restore();
    window.focus();
    open(theirFiles as string[]);
  });
  app.on('open-file', (_event, path) => open([path]));
  app.on('window-all-closed', () => app.quit());
}
