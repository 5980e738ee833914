import { arch, release, type } from 'node:os';
import { Failure } from '@contract/failure';
import { app, clipboard, dialog, shell } from 'electron';
import { logFile } from './log';
import type { Translate } from './texts';

export function describeVersions(): string[] {
  const { electron, chrome, node } = process.versions;
  return [
    `Arena Workstation ${app.getVersion()}`,
    `Electron ${electron}`,
    `Chromium ${chrome}`,
    `Node ${node}`,
    `${type()} ${release()} ${arch()}`,
  ];
}

export async function showAbout(text: Translate): Promise<void> {
  const versions = describeVersions();
  const { response } = await dialog.showMessageBox({
    title: text('about'),
    message: versions[0] ?? '',
    detail: [...versions.slice(1), '', text('licence')].join('\n'),
    buttons: [text('close'), text('copy')],
    cancelId: 0,
  });
  if (response === 1) await clipboard.writeText(versions.join('\n'));
}

export async function openLogs(): Promise<void> {
  const path = logFile();
  if ((await shell.openPath(path)) !== '') throw new Failure('no-viewer', { path });
}
