import { mkdir, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { DATASET_TYPES } from '@contract/evaluation/algorithms';
import { Failure, hasCode } from '@contract/failure';
import { importOptionsSchema } from '@contract/telemetry/archive';
import type { Jobs } from '../../evaluation/runner/jobProtocol';
import { treeIn } from '../../evaluation/jobs/tree';
import { scenarioWindow } from '../../evaluation/jobs/windows';
import { removeTree } from '../../evaluation/runner/files';
import type { Runner } from '../../evaluation/runner/runner';
import { ActiveWork, publicFailure } from '../activeWork';
import type { Dispatcher } from '../dispatcher';
import type { Folders } from '../store/folders';
import type { WindowNeeds, Windows } from '../telemetry/windows';
import { readJsonFile } from '../../storage/formats';
import type { Dataset, Datasets } from './datasets';

const MAX_CONCURRENT = 2;

/** Where an archive's files wait until they are read. */
export const uploadIn = (data: string): string => join(data, 'upload');
/** Where an archive's import options are kept. An upload to an earlier release has none. */
export const optionsIn = (data: string): string => join(data, 'options.json');

interface Dependencies {
  datasets: Datasets;
  folders: Folders;
  runner: Runner;
  windows: Windows;
  dispatcher: Dispatcher;
}

/** Turns waiting data sets into finished ones. One that a restart cut short starts again. */
export class Collector {
  private readonly work = new ActiveWork(() => this.deps.dispatcher.wake());

  constructor(private readonly deps: Dependencies) {}

  startDue(): void {
    const { datasets } = this.deps;
    for (const dataset of datasets.unfinished()) {
      const { ids } = this.work;
      if (ids.length >= MAX_CONCURRENT || ids.includes(dataset.id)) continue;
      datasets.setStatus(dataset.id, 'running');
      this.work.start(dataset.id, (signal) => this.collect(dataset, signal));
    }
  }

  cancel(id: number): Promise<void> {
    return this.work.end([id], new Failure('cancelled'));
  }

  close(): Promise<void> {
    return this.work.end(this.work.ids, new Failure('run-lab-stopped'));
  }

  private async sourceOf(
    { id, source }: Dataset,
    needs: WindowNeeds,
  ): Promise<Jobs['collect']['input']['source']> {
    if (source.origin === 'window') return this.deps.windows.sourceOf(source.range, needs);
    if (source.origin === 'starter') return { window: scenarioWindow(source.scenario) };
    const upload = uploadIn(this.deps.folders.dataset(id));
    const stored = await readJsonFile(optionsIn(this.deps.folders.dataset(id)));
    const archive = (await readdir(upload)).map((name) => join(upload, name));
    return { archive, options: importOptionsSchema.parse(stored ?? {}) };
  }

  private async collect(dataset: Dataset, signal: AbortSignal): Promise<void> {
    const { datasets, folders, runner } = this.deps;
    const data = folders.dataset(dataset.id);
    try {
      const facts = await folders.scratch(async (folder) => {
        const signals = DATASET_TYPES;
        const source = await this.sourceOf(dataset, { signals, folder, signal });
        await removeTree(treeIn(data));
        await mkdir(data, { recursive: true });
        const input = { source, signals, data };
        return runner.job('collect', input, { folder, signal, output: console.error });
      });
      datasets.setStatus(dataset.id, 'finished', { facts });
      await removeTree(uploadIn(data));
    } catch (error) {
      if (hasCode(error, 'run-lab-stopped')) return;
      await removeTree(data);
      datasets.setStatus(dataset.id, 'failed', { failure: publicFailure(error, folders.root) });
    }
  }
}
