import { datasetEntries } from '../../evaluation/jobs/datasetFiles';
import { zipStream } from '../../formats/containers/zipStream';
import { attachment, type Answer } from '../http/answers';
import type { Folders } from '../store/folders';
import type { Datasets } from './datasets';

/** The files that algorithms get from a finished data set, with its labels and its manifest. */
export async function datasetZip(
  datasets: Datasets,
  folders: Folders,
  id: number,
): Promise<Answer> {
  const { facts } = datasets.finished(id);
  const entries = await datasetEntries(folders.dataset(id), facts);
  return attachment(`dataset-${id}.zip`, zipStream(entries, new Date(facts.range.end)));
}
