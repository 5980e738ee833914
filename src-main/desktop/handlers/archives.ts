import { basename } from 'node:path';
import { notebookAround } from '@contract/evidence/notebook';
import type { archiveCalls } from '@contract/telemetry/archiveCalls';
import { seconds } from '@contract/time';
import { suggestFileName } from '../../client';
import type { Services } from '../services';
import { notebookIn } from './notes';
import type { Handlers } from './types';

export function archiveHandlers({
  archives,
  dialogs,
  jobs,
  liveStores,
  notes,
  servers,
  sessions,
}: Services): Handlers<typeof archiveCalls> {
  return {
    'archives.list': () => archives.list(),
    'archives.pick': ({ what }) => archives.openChosen(dialogs.chooseExports(what)),
    'archives.open': ({ id }) => archives.open(id),
    'archives.openEarly': ({ id, first }) => archives.openEarly(id, first),
    'archives.close': () => archives.close(),
    'archives.setOptions': (options) => archives.setOptions(options),
    'archives.forget': ({ id }) => archives.forget(id),

    'live.download': async ({ signal, range, step }) => {
      const { profileId, capabilities } = sessions.require();
      const { exports } = await sessions.client(profileId);
      const source = {
        name: servers.nameOf(profileId),
        url: (await servers.connection(profileId)).baseUrl,
        simulated: capabilities.includes('simulated'),
      };
      const server = source.simulated ? `${source.name}-simulated` : source.name;
      const path = await dialogs.chooseSavePath(suggestFileName({ server, signal, range }), 'zip');
      if (path === null) return false;
      const written = notebookIn({ notes, archives }, { kind: 'live', id: profileId });
      const notebook = notebookAround(written, range);
      jobs.start(
        { kind: 'download', subject: basename(path), path },
        (context): Promise<unknown> => {
          const request = { range, step: seconds(step), source, path, now: sessions.now() };
          if (signal === 'all') return exports.saveWindow({ ...request, notebook }, context);
          return signal !== 'faults' && capabilities.includes('target')
            ? exports.saveRows(signal, request, context)
            : exports.download(signal, range, seconds(step), path, context);
        },
      );
      return true;
    },
    'live.refresh': () => liveStores.clear(),
  };
}
