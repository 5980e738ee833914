import { enableCompileCache } from 'node:module';
import { join, resolve } from 'node:path';
import { app, Menu } from 'electron';
import { declareAppScheme } from './desktop/scheme';
import { findHome } from './storage/home';

/** After the program, and the app's folder when it is not packaged, all but flags are files. */
function filesOnCommandLine(): string[] {
  const words = process.argv.slice(1).filter((word) => !word.startsWith('-'));
  return words.slice(app.isPackaged ? 0 : 1).map((word) => resolve(word));
}

const home = findHome();
const files = filesOnCommandLine();
// Chromium's own files, and with them the lock that allows one instance for each data folder.
app.setPath('userData', join(home.data, 'chromium'));

if (app.requestSingleInstanceLock(files)) {
  declareAppScheme();
  Menu.setApplicationMenu(null);
  // The cache serves only what is imported after this line.
  enableCompileCache(join(app.getPath('userData'), 'Main Code Cache'));
  const { start } = await import('./desktop/start');
  void app.whenReady().then(() => start(home, files));
} else {
  app.quit();
}
