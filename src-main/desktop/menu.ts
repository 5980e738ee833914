import type { Archive } from '@contract/telemetry/archive';
import type { MenuCommand } from '@contract/app/bridge';
import { Menu, type MenuItemConstructorOptions } from 'electron';
import { openLogs, showAbout } from './help';
import type { Services } from './services';
import type { TextName } from './texts';

const RECENT_ARCHIVES = 10;
const SEPARATOR = { type: 'separator' } as const;

type Item = MenuItemConstructorOptions;

export function installMenu(services: Services, library: Archive[]): void {
  const { text, archives, dialogs, send, report } = services;
  const native = (role: Item['role'] & TextName): Item => ({ role, label: text(role) });
  const command = (name: MenuCommand, accelerator: string): Item => ({
    id: name,
    label: text(name),
    accelerator,
    click: () => send({ type: 'menu', command: name }),
  });
  const open = (name: 'openFiles' | 'openFolder', accelerator: string): Item => ({
    id: name,
    label: text(name),
    accelerator,
    click: () => {
      archives
        .openChosen(dialogs.chooseExports(name === 'openFiles' ? 'files' : 'folder'))
        .catch(report);
    },
  });
  const recent = library.slice(0, RECENT_ARCHIVES).map(({ id, name }) => ({
    // A single ampersand would mark a shortcut key.
    label: name.replaceAll('&', '&&'),
    click: () => void archives.open(id).catch(report),
  }));

  const windowMenu: Item = {
    ...native('window'),
    submenu: [native('minimize'), native('zoom'), SEPARATOR, native('front')],
  };

  const isMac = process.platform === 'darwin';
  const template: Item[] = [
    ...(isMac ? [{ role: 'appMenu' } as const] : []),
    {
      label: text('file'),
      submenu: [
        open('openFiles', 'CmdOrCtrl+O'),
        open('openFolder', 'CmdOrCtrl+Shift+O'),
        {
          id: 'openRecent',
          label: text('openRecent'),
          enabled: recent.length > 0,
          submenu: recent,
        },
        {
          label: text('closeArchive'),
          enabled: archives.current !== null,
          click: () => archives.close(),
        },
        SEPARATOR,
        // macOS has Quit in the app's own menu.
        native(isMac ? 'close' : 'quit'),
      ],
    },
    {
      label: text('edit'),
      submenu: [
        native('undo'),
        native('redo'),
        SEPARATOR,
        native('cut'),
        native('copy'),
        native('paste'),
        native('selectAll'),
      ],
    },
    {
      label: text('view'),
      submenu: [
        command('palette', 'CmdOrCtrl+K'),
        command('back', isMac ? 'Cmd+[' : 'Alt+Left'),
        command('forward', isMac ? 'Cmd+]' : 'Alt+Right'),
        command('reload', 'CmdOrCtrl+R'),
        SEPARATOR,
        native('zoomIn'),
        native('zoomOut'),
        native('resetZoom'),
        native('togglefullscreen'),
      ],
    },
    ...(isMac ? [windowMenu] : []),
    {
      role: 'help',
      label: text('help'),
      submenu: [
        { id: 'openLogs', label: text('openLogs'), click: () => void openLogs().catch(report) },
        { id: 'about', label: text('about'), click: () => void showAbout(text).catch(report) },
      ],
    },
  ];
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));
}
