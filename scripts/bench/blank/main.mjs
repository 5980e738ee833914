import { app, BrowserWindow, Menu } from 'electron';

if (process.env.BENCH_PROFILE) app.setPath('userData', process.env.BENCH_PROFILE);
Menu.setApplicationMenu(null);
void app
  .whenReady()
  .then(() => new BrowserWindow({ width: 1360, height: 860 }).loadURL('about:blank'));
