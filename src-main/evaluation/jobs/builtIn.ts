import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Failure } from '@contract/failure';
import { faultWindow } from '@contract/faults/faults';
import { findBuiltIn, type TestInput } from '../algorithms';
import { Store } from '../../store/store';
import { readManifest } from './datasetFiles';
import { isWithin } from './labels';
import type { Jobs } from '../runner/jobProtocol';
import { ensureStore } from './stores';

export async function runBuiltIn(
  { name, data, range, seed, step, outputPath }: Jobs['builtIn']['input'],
  scratch: string,
): Promise<null> {
  const algorithm = findBuiltIn(name);
  if (!algorithm) throw new Failure('algorithm-not-found');

  // It opens at the first query, since a baseline may read nothing and have no data to open.
  let opened: Promise<Store> | undefined;
  const store: TestInput['store'] = {
    async all(...query) {
      opened ??= ensureStore(data, scratch).then((path) =>
        Store.open(path, join(scratch, 'spill')),
      );
      return (await opened).all(...query);
    },
  };

  let output: unknown;
  if ('faults' in step) {
    output = await algorithm.train?.({ store, range, seed, faults: step.faults });
  } else {
    const { cases, modelPath } = step;
    const model: unknown = modelPath ? JSON.parse(await readFile(modelPath, 'utf8')) : undefined;
    const { faults = [] } = (await readManifest(data)) ?? {};
    const otherFaults = faults.filter((fault) => !isWithin(fault, range)).map(faultWindow);
    output = await algorithm.test({ store, range, seed, cases, otherFaults, model });
  }
  await writeFile(outputPath, JSON.stringify(output));
  return null;
}
