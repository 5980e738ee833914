import { createReadStream, existsSync } from 'node:fs';
import { DATASET_TYPES } from '@contract/evaluation/algorithms';
import { SIMULATED_MARK } from '@contract/telemetry/manifest';
import README from '../../../resources/templates/common/README.md?raw';
import INPUTS from '../../../resources/templates/common/algorithm_app/inputs.py?raw';
import PLAIN_ALGORITHM from '../../../resources/templates/nosplit/algorithm_app/algorithm.py?raw';
import PLAIN_CONFIG from '../../../resources/templates/nosplit/config.yaml?raw';
import SPLIT_ALGORITHM from '../../../resources/templates/split/algorithm_app/algorithm.py?raw';
import SPLIT_CONFIG from '../../../resources/templates/split/config.yaml?raw';
import { simulatedNotice } from '../../backends/simulated/exportFiles';
import { faultsOf, groundTruthFile, telemetryFiles } from '../../evaluation/jobs/tree';
import { scenarioWindow } from '../../evaluation/jobs/windows';
import { blindCases } from '../../evaluation/scoring';
import { folderEntries, zipStream, type ZipEntry } from '../../formats/containers/zipStream';
import { attachment, BadInput, type Answer } from '../http/answers';
import type { Folders } from '../store/folders';
import type { Algorithm } from '../algorithms/algorithms';

/** A fixed local time, so that a download has the same hash whenever and wherever it is made. */
const ENTRY_TIME = new Date(2025, 0, 1);

function download(name: string, folder: string, entries: ZipEntry[]): Answer {
  const inFolder = entries.map((entry) => ({ ...entry, name: `${folder}/${entry.name}` }));
  return attachment(`${name}.zip`, zipStream(inFolder, ENTRY_TIME), 'application/octet-stream');
}

export function template(isSplit: boolean): Answer {
  const name = `algorithmTemplate_${isSplit ? 'issplit' : 'nosplit'}`;
  return download(name, name, [
    { name: 'README.md', text: [README] },
    { name: 'config.yaml', text: [isSplit ? SPLIT_CONFIG : PLAIN_CONFIG] },
    { name: 'algorithm_app/algorithm.py', text: [isSplit ? SPLIT_ALGORITHM : PLAIN_ALGORITHM] },
    { name: 'algorithm_app/inputs.py', text: [INPUTS] },
  ]);
}

/** What an algorithm finds in `origin_data`: the labels of training, and a blind test's cases. */
export function sampleDataset(): Answer {
  const window = scenarioWindow('sample');
  const faults = faultsOf(window);
  return download('dataset', 'origin_data', [
    groundTruthFile(faults),
    { name: 'cases.json', text: [JSON.stringify(blindCases(faults))] },
    ...telemetryFiles(window, DATASET_TYPES),
    { name: SIMULATED_MARK, text: simulatedNotice(window) },
  ]);
}

/** The very zip that was imported, so its hash is the one that results show. */
export async function packageZip(folders: Folders, algorithm: Algorithm): Promise<Answer> {
  const { id, version, builtIn } = algorithm;
  if (builtIn) throw new BadInput('A built-in algorithm has no package.');
  const path = folders.packageZip(id, version);
  const zip = existsSync(path)
    ? createReadStream(path)
    : zipStream(await folderEntries(folders.package(id, version)), ENTRY_TIME);
  return attachment(`package-${id}-v${version}.zip`, zip);
}
