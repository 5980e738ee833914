import { removeTree } from '../evaluation/runner/files';
import type { Algorithms } from './algorithms/algorithms';
import { uploadIn } from './datasets/collector';
import type { Datasets } from './datasets/datasets';
import type { Folders } from './store/folders';

/** A kill can come between recording a result and removing what it replaces. */
export async function sweepReplaced(
  algorithms: Algorithms,
  datasets: Datasets,
  folders: Folders,
): Promise<void> {
  for (const { id } of algorithms.all()) {
    const trainings = algorithms.versionsOf(id).flatMap(({ model }) => model?.taskId ?? []);
    await folders.sweepModels(id, trainings);
  }
  for (const { id, facts } of datasets.all()) {
    if (facts) await removeTree(uploadIn(folders.dataset(id)));
  }
}
