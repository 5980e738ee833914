import { join } from 'node:path';
import { BrowserWindow, nativeTheme, protocol, session, type ProtocolResponse } from 'electron';
import icon from '../../resources/icons/window.png?asset';
import { log } from './log';
import { SCHEME } from './scheme';
import type { Settings } from './stores/settings';

export const APP_ORIGIN = `${SCHEME}://app`;
const PAGE = `${APP_ORIGIN}/index.html`;

const BUILD = join(import.meta.dirname, '..');
const BUNDLED_FILE = /^\/(?:index\.html|assets\/[\w.-]+)$/;

/** Chromium's ERR_FILE_NOT_FOUND. */
const NOT_FOUND = -6;

function findInBundle(url: string): ProtocolResponse {
  const { pathname } = new URL(url);
  return BUNDLED_FILE.test(pathname)
    ? { path: join(BUILD, 'renderer', pathname) }
    : { error: NOT_FOUND };
}

/** The page gets its own files and nothing else: no network, device or permission. */
function confinePage(): void {
  const { defaultSession } = session;
  // oxlint-disable-next-line typescript/no-deprecated -- `handle` loads Node's fetch and streams each file through main, which adds a tenth to the launch
  protocol.registerFileProtocol(SCHEME, ({ url }, answer) => answer(findInBundle(url)));
  defaultSession.webRequest.onBeforeRequest(({ url }, decide) =>
    decide({ cancel: !/^(?:arena|blob|data|devtools):/.test(url) }),
  );
  defaultSession.setPermissionRequestHandler((_page, _permission, decide) => decide(false));
  defaultSession.setPermissionCheckHandler(() => false);
  // It would download dictionaries.
  defaultSession.setSpellCheckerEnabled(false);
  defaultSession.setSpellCheckerLanguages([]);
}

/** Calls back once, when the page has been sent the scripts and styles that it starts with. */
export function whenPageIsServed(callback: () => void): void {
  const { webRequest } = session.defaultSession;
  const assets = { urls: [`${APP_ORIGIN}/assets/*`] };
  let underWay = 0;
  webRequest.onSendHeaders(assets, () => underWay++);
  webRequest.onCompleted(assets, () => {
    if (--underWay > 0) return;
    webRequest.onSendHeaders(null);
    webRequest.onCompleted(null);
    callback();
  });
}

/** Logs the page's errors, and replaces a page whose process died with the crash screen. */
function watchPage({ webContents }: BrowserWindow): void {
  webContents.on('console-message', ({ level, message }) => {
    if (level === 'error') log.error(`Window: ${message}`);
  });
  webContents.on('render-process-gone', (_event, { reason }) => {
    log.error(`The window's process ended: ${reason}`);
    const path = webContents.getURL().split('#')[1] ?? '/';
    // If even the crash screen dies, loading it again would never end.
    if (reason === 'clean-exit' || path.startsWith('/crashed')) return;
    // Chromium cannot navigate from within this event.
    setImmediate(
      () => void webContents.loadURL(`${PAGE}#/crashed?screen=${encodeURIComponent(path)}`),
    );
  });
}

export function openWindow(settings: Settings, firstPath: string): BrowserWindow {
  confinePage();
  const { width, height, maximized } = settings.content.window;
  const window = new BrowserWindow({
    width,
    height,
    icon,
    minWidth: 1100,
    minHeight: 640,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#1c2127' : '#f6f7f9',
    webPreferences: {
      preload: join(BUILD, 'preload', 'index.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
  if (maximized) window.maximize();

  const { webContents } = window;
  webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
  webContents.on('will-navigate', (event) => {
    if (event.url.split('#')[0] !== PAGE) event.preventDefault();
  });
  watchPage(window);
  window.on('close', () => {
    const size = window.getNormalBounds();
    try {
      settings.update({
        window: { width: size.width, height: size.height, maximized: window.isMaximized() },
      });
    } catch {
      // A full disk must not keep the window from closing.
    }
  });
  void window.loadURL(`${PAGE}#${firstPath}`);
  return window;
}
