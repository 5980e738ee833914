import { writeFile } from 'node:fs/promises';
import { basename } from 'node:path';
import type { appCalls } from '@contract/app/calls';
import type { SourceRef } from '@contract/telemetry/source';
import { clipboard, nativeTheme, shell } from 'electron';
import { writeWhole } from '../../storage/writeWhole';
import { openLogs } from '../help';
import type { Services } from '../services';
import type { ViewOwner } from '../stores/Views';
import type { FrameCall } from './frame';
import type { Handlers } from './types';

export function appHandlers(
  services: Services,
  onMenuChange: () => void,
): Handlers<Omit<typeof appCalls, FrameCall>> {
  const { settings, notices, jobs, dialogs, archives, sessions, views, publish } = services;
  const ownerOf = (source: SourceRef): ViewOwner => ({
    ...source,
    user: source.kind === 'live' ? sessions.require().userName : '',
  });
  return {
    'app.setPreferences': (changes) => {
      const preferences = { ...settings.content.preferences, ...changes };
      settings.update({ preferences });
      nativeTheme.themeSource = preferences.theme;
      publish();
      if (changes.language) onMenuChange();
    },
    'app.view': (source) => views.of(ownerOf(source)),
    'app.saveView': ({ source, view }) => views.save(ownerOf(source), view),
    'app.saveScreen': ({ path }) => views.update({ screen: path }),
    'app.dismissNotices': () => {
      notices.length = 0;
      publish();
    },
    'app.openLogs': openLogs,
    'app.copy': ({ text }) => clipboard.writeText(text),
    'app.saveFile': async ({ suggestedName, format, content }) => {
      const path = await dialogs.chooseSavePath(suggestedName, format);
      if (path === null) return false;
      jobs.start({ kind: 'save', subject: basename(path), path }, () =>
        writeWhole(path, (temporary) => writeFile(temporary, content)),
      );
      return true;
    },

    'jobs.cancel': ({ id }) => jobs.cancel(id),
    'jobs.clear': () => jobs.clearFinished(),
    'jobs.showInFolder': ({ id }) => shell.showItemInFolder(jobs.savedPath(id)),
    'jobs.openAsArchive': ({ id }) => archives.openPaths([jobs.savedPath(id)]),
  };
}
