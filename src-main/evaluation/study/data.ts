import { mkdir, realpath, stat, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { DATASET_TYPES } from '@contract/evaluation/algorithms';
import type { AlgorithmType } from '@contract/evaluation/scores';
import type { StudyDataset } from '@contract/evaluation/studies';
import { Failure } from '@contract/failure';
import { readSource } from '../../library/source';
import { readJsonFile } from '../../storage/formats';
import { hashFile } from '../../storage/hashes';
import { findLeaks, trivialBaseline } from '../checks';
import type { DataFacts } from '../runner/jobProtocol';
import { hashFiles, keyOf } from './hashes';
import { isWithin, listFiles } from './listFiles';
import { cacheIn } from './resultsFolder';
import type { Session } from './session';
import { atPlace, type DataSpec } from './studyFile';
import { publish } from './workspace';

const FACTS_FILE = 'facts.json';
const PACKED_ENDING = /(?<=.)\.(zip|tgz|tar(\.\w+)?)$/i;

export interface ReadyData {
  name: string;
  folder: string;
  facts: DataFacts;
  sourceHash: string;
}

/** For a single file, what `sha256sum` prints. */
export async function hashSource(paths: string[], signal?: AbortSignal): Promise<string> {
  const hashes = [];
  for (const path of paths) {
    const isFolder = (await stat(path)).isDirectory();
    hashes.push(
      await (isFolder ? hashFiles(await listFiles(path), signal) : hashFile(path, signal)),
    );
  }
  return hashes.sort().join('+');
}

async function collect(session: Session, spec: DataSpec, target: string): Promise<void> {
  const { workspace, runner, signal } = session;
  await workspace.scratch(async (folder) => {
    const data = join(folder, 'data');
    await mkdir(data);
    const source = {
      archive: spec.paths,
      options: spec.options,
      isCheckedAnew: true,
      withWarnings: true,
    };
    const input = { source, signals: DATASET_TYPES, data };
    const facts = await runner.job('collect', input, { folder, signal, output: console.error });
    await writeFile(join(data, FACTS_FILE), JSON.stringify(facts));
    await publish(data, target);
  });
}

/** Turns an archive into a data set, unless that has been done for these very files. */
export function prepareData(session: Session, spec: DataSpec): Promise<ReadyData> {
  const { study, out, workspace, engineHash, signal } = session;
  return atPlace(study, spec.place, async () => {
    const { key: stamps } = await readSource(spec.paths);
    const sourceHash = await hashSource(spec.paths, signal);
    // Readers also take facts from paths and from the times of files.
    const key = keyOf([sourceHash, spec.paths, stamps, spec.options, engineHash]);
    const folder = cacheIn(out, 'data', key);
    const readFacts = (): Promise<unknown> => readJsonFile(join(folder, FACTS_FILE));
    const facts = ((await readFacts()) ??
      (await workspace.exclusively(key, signal, async () => {
        if (!(await readFacts())) await collect(session, spec, folder);
        return readFacts();
      }))) as DataFacts | null;
    if (!facts) throw new Failure('study-cache-damaged', { path: folder });
    if (facts.faults.length === 0) throw new Failure('study-no-labels', { name: spec.name });
    return { name: spec.name, folder, facts, sourceHash };
  });
}

/** Results inside a data set's folder would be read as a part of it. */
export async function refuseOutWithin({ paths }: DataSpec, out: string): Promise<void> {
  for (const path of paths) {
    if (isWithin(path, out) || isWithin(await realpath(path), out)) {
      throw new Failure('study-out-in-data', { path });
    }
  }
}

const shortName = (name: string): string =>
  name
    .split(', ')
    .map((part) => basename(part).replace(PACKED_ENDING, ''))
    .join(', ');

export function describeData(data: ReadyData, all: ReadyData[], type: AlgorithmType): StudyDataset {
  const { name, sourceHash, facts } = data;
  const short = shortName(name);
  const isUnique = all.every((other) => other.name === name || shortName(other.name) !== short);
  return {
    name,
    label: isUnique && short !== '' ? short : name,
    hash: facts.hash,
    sourceHash,
    range: facts.range,
    faults: facts.faults.length,
    simulated: facts.simulated,
    warnings: facts.warnings,
    leaks: findLeaks(facts, type),
    baseline: trivialBaseline(type, facts),
  };
}
