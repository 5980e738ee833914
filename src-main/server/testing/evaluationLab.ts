import { spawnSync } from 'node:child_process';
import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { inject, vi } from 'vitest';
import { ZipFile } from 'yazl';
import { createPlatformClient } from '../../client';
import { scratchFolder } from '../../testing/files';
import { faultForm, START, startTestLab } from './lab';

export const HAS_SANDBOX =
  spawnSync('bwrap', ['--unshare-all', '--ro-bind', '/', '/', 'true']).status === 0;

export const TYPE = { anomaly: 1, rca: 2, classification: 3 };
const FIRST_INDICATOR = { 1: 1, 2: 4, 3: 7 };

export const failure = (code, params) => ({ code, ...(params && { params }) });

export const eventually = (check) => vi.waitFor(check, { timeout: 110_000, interval: 250 });

/** A zip of `{ name: text }`. */
export async function zipOf(files) {
  const zip = new ZipFile();
  for (const [name, text] of Object.entries(files)) zip.addBuffer(Buffer.from(text), name);
  zip.end();
  const path = join(scratchFolder(), 'package.zip');
  await pipeline(zip.outputStream, createWriteStream(path));
  return path;
}

/** A blind, non-split package whose `run` has these lines. Unless they return, it raises no alarm. */
export const detector = (lines = '') => ({
  'config.yaml': 'blind: true',
  'algorithm_app/algorithm.py': [
    'import json, os, socket, subprocess, sys, time',
    'class Algorithm:',
    '    def __init__(self, user): self.user = user',
    '    def run(self):',
    ...lines.split('\n').map((line) => `        ${line}`),
    '        return {"start": int(os.environ["ARENA_RANGE_START"]), "step": 15, "y_pred": [0]}',
  ].join('\n'),
});

/** The last half minute before `START`. */
export const RECENT = { start: (START - 30) * 1000, end: START * 1000 };

/** A test lab that can run tasks, with the real client and short ways through the usual steps. */
export async function startEvaluationLab(options = {}) {
  const lab = await startTestLab({ jobScript: inject('jobScript'), ...options });
  const client = createPlatformClient({
    baseUrl: lab.url,
    credential: { scheme: 'apikey', secret: lab.apiKey },
    // So that it is not held to AIOpsArena's rules for names.
    capabilities: ['inventory'],
  });
  const { algorithms, tasks, leaderboard } = client;
  const named = async (name) => (await algorithms.list()).find((one) => one.name === name);

  /** `source` is a zip's path, or its files. */
  async function upload(
    name,
    source,
    { type = 'anomaly', isSplit = false, signals = ['log'], asNewVersion } = {},
  ) {
    const path = typeof source === 'string' ? source : await zipOf(source);
    return algorithms.import({
      name,
      typeId: TYPE[type],
      datasetTypes: signals,
      isSplit,
      path,
      asNewVersion,
    });
  }

  async function deploy(name, source, settings = {}) {
    const id = await upload(name, source, settings);
    await algorithms.startContainer(name, { cpus: 1, memoryGigabytes: 1, ...settings });
    return id;
  }

  /** Makes a template with the type's first indicator, runs it, and gives the task's id. */
  async function submit(name, run = { range: RECENT }) {
    const { id, typeId } = await named(name);
    await tasks.createTemplate(name, id, FIRST_INDICATOR[typeId]);
    return tasks.run((await tasks.templates(1, 1000)).items.at(-1).id, `run ${name}`, run);
  }

  const settled = (read, status) =>
    eventually(async () => {
      const value = await read();
      if ([value].flat().some((one) => /waiting|running/.test(status(one))))
        throw new Error('Busy');
      return value;
    });
  const detailStatus = ({ details }) => details.status;

  /** A task's info once it has ended, with its details and its log spread in. */
  async function ended(id) {
    const info = await settled(() => tasks.info(id), detailStatus);
    return { ...info, ...info.details, log: (await tasks.log(id)).text };
  }

  const printed = (id, pattern) =>
    eventually(async () => (await tasks.log(id)).text.match(pattern).slice());

  /** Lets one-minute faults happen, two minutes apart from 12:02 on, and gives a range of them. */
  async function withFaults(...changes) {
    for (const [index, change] of changes.entries()) {
      const schedule = `${2 + 2 * index} 12 5 3 *`;
      await lab.post(
        '/chaosmesh/inject',
        faultForm({ name: `f${index}`, duration: '1m', schedule, ...change }),
      );
    }
    const seconds = 60 + 120 * changes.length;
    lab.advance(seconds);
    return { start: START * 1000, end: (START + seconds) * 1000 };
  }

  return {
    ...lab,
    ...client,
    named,
    upload,
    deploy,
    submit,
    ended,
    printed,
    withFaults,
    run: async (name, run) => ended(await submit(name, run)),
    collected: () =>
      settled(
        () => leaderboard.datasets(),
        ({ status }) => status,
      ),
    ranked: (recordId) => settled(() => leaderboard.results(recordId), detailStatus),
  };
}
