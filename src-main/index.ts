import { join, resolve } from 'node:path';
import { app, Menu } from 'electron';
import { failToStart } from './desktop/failToStart';
import { declareAppScheme } from './desktop/scheme';
import { keepCompiledCode } from './storage/compiledCode';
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
  keepCompiledCode(home);
  Promise.all([import('./desktop/start'), app.whenReady()])
    .then(([{ start }]) => start(home, files))
    .catch(failToStart);
} else {
  app.quit();
}
