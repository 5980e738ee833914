import { basename } from 'node:path';
import type { algorithmCalls } from '@contract/evaluation/algorithmCalls';
import { hasCode } from '@contract/failure';
import type { PlatformClient } from '../../client';
import type { Services } from '../services';
import { readTypedPath } from '../typedPath';
import type { Handlers } from './types';

type Algorithms = PlatformClient['algorithms'];

const DOWNLOAD_NAMES = {
  sample: 'dataset',
  splitTemplate: 'algorithmTemplate_issplit',
  unsplitTemplate: 'algorithmTemplate_nosplit',
};

/** AIOpsArena would keep the container, which then blocks the name. */
async function removeWithContainer(algorithms: Algorithms, name: string): Promise<void> {
  const listed = (await algorithms.list()).find((algorithm) => algorithm.name === name);
  if (listed?.container && !listed.details) {
    await algorithms.removeContainer(name).catch((error: unknown) => {
      // One that was removed behind the server's back is still listed.
      if (!hasCode(error, 'not-deployed')) throw error;
    });
  }
  await algorithms.remove(name);
}

export function algorithmHandlers({
  dialogs,
  jobs,
  labs,
  sessions,
}: Services): Handlers<typeof algorithmCalls> {
  const algorithms = async (): Promise<Algorithms> => (await sessions.client()).algorithms;
  return {
    'algorithms.types': async () => (await algorithms()).types(),
    'algorithms.list': async () => (await algorithms()).list(),
    'algorithms.indicators': async () => (await algorithms()).indicators(),
    'algorithms.choices': async ({ typeId }) => {
      const server = await algorithms();
      const [deployed, indicators] = await Promise.all([
        server.deployed(typeId),
        server.indicatorsOfType(typeId),
      ]);
      return { algorithms: deployed, indicators };
    },
    'algorithms.download': async ({ what }) => {
      const { exports } = await sessions.client();
      const path = await dialogs.chooseSavePath(DOWNLOAD_NAMES[what], 'zip');
      if (path === null) return false;
      const about = { subject: basename(path), path };
      if (what === 'sample') {
        jobs.start({ ...about, kind: 'download' }, (work) => exports.sampleDataset(path, work));
      } else {
        jobs.start({ ...about, kind: 'save' }, (work) =>
          exports.algorithmTemplate(what === 'splitTemplate', path, work),
        );
      }
      return true;
    },
    'algorithms.downloadPackage': async ({ name, ...query }) => {
      const { exports } = await sessions.client();
      const path = await dialogs.chooseSavePath(`${name}-v${query.version}`, 'zip');
      if (path === null) return false;
      jobs.start({ kind: 'save', subject: basename(path), path }, (work) =>
        exports.algorithmPackage(query, path, work),
      );
      return true;
    },
    'algorithms.pick': ({ what }) => dialogs.pickFile(what, { name: 'ZIP', extensions: ['zip'] }),
    // A venv's interpreter is a link that must not be followed.
    'algorithms.pickInterpreter': () =>
      dialogs.pickPath('interpreter', undefined, [
        'openFile',
        'showHiddenFiles',
        'noResolveAliases',
      ]),
    'algorithms.import': async ({ fileId, ...form }) =>
      (await algorithms()).import({ ...form, path: dialogs.pathOf(fileId) }),
    'algorithms.delete': async ({ name }) => removeWithContainer(await algorithms(), name),
    'algorithms.train': async ({ algorithmId, name, run }) =>
      (await algorithms()).train(algorithmId, name, run),

    'containers.create': async ({ name, interpreter: typed = '', ...limits }) => {
      const isLocal = labs.find(sessions.require().profileId) !== undefined;
      const interpreter = readTypedPath(typed, { isLocal });
      await (await algorithms()).startContainer(name, { ...limits, interpreter });
    },
    'containers.restart': async ({ name }) => (await algorithms()).restartContainer(name),
    'containers.cancel': async ({ name }) => (await algorithms()).cancelCheck(name),
    'containers.delete': async ({ name }) => (await algorithms()).removeContainer(name),
    'containers.log': async ({ algorithmId, lineCount }) =>
      (await algorithms()).containerLog(algorithmId, lineCount),

    'runner.status': async () => (await algorithms()).runnerStatus(),
    'runner.consent': async ({ allow }) => {
      await (await algorithms()).allowUnconfined(allow);
    },
  };
}
