import { writeFile } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import type { Notebook } from '@contract/evidence/notebook';
import { Failure } from '@contract/failure';
import type { Fault } from '@contract/faults/faults';
import { TELEMETRY_SIGNALS } from '@contract/telemetry/gaps';
import {
  MANIFEST_NAME,
  MANIFEST_VERSION,
  SIMULATED_MARK,
  type Manifest,
  type Signal,
} from '@contract/telemetry/manifest';
import type { Simulation } from '@contract/faults/simulation';
import { secondsToMillis, toIso, type Millis, type TimeRange } from '@contract/time';
import pLimit from 'p-limit';
import { writeZip, type AddFile } from '../../formats/containers/zipWriter';
import { GROUND_TRUTH_NAME, observedGroundTruth } from '../../formats/datasets/groundTruth';
import { addNotes } from '../../formats/notesFile';
import { sideBySide } from '../../jobs/sideBySide';
import type { WorkContext } from '../../jobs/work';
import { writeWhole } from '../../storage/writeWhole';
import { Faults } from '../faults';
import type { Transport } from '../http/transport';
import type { Slices } from '../slices/Slices';
import { checked, rangeQuery } from '../wire';
import { addLabels } from './addLabels';
import { stepSchema } from '../downloads/fetchSignal';
import { fetchSignalFiles, type SignalFiles } from '../downloads/slicedSignal';

export interface WindowRequest {
  range: TimeRange;
  /** Seconds between metric points. */
  step: number;
  source: Manifest['source'];
  path: string;
  now: Millis;
  campaign?: Manifest['campaign'];
  /** Joins the server's ground truth. */
  addedLabels?: Fault[];
  /** Faults of the server's ground truth, with the ids and strengths that it lacks. */
  identifiedLabels?: Fault[];
  simulation?: Simulation;
  notebook?: Notebook;
  /** Only for a lab on a target. */
  services?: string[];
}

const SIMULATED_TEXT = `This data is simulated. It comes from a model, not from a real system.
这些数据是模拟数据，由模型生成，并非来自真实系统。
`;

/** An export's entry as the platform's dataset names it, and safe for any tool to extract. */
function datasetName(name: string): string {
  return name
    .split('/')
    .filter((part) => !/^\.{0,2}$/.test(part))
    .join('/')
    .replace(/[\p{Cc}:]/gu, '_')
    .replace(/^metric\/metric\//, 'metric/');
}

export async function saveWindow(
  transport: Transport,
  slices: Slices,
  request: WindowRequest,
  context: WorkContext,
): Promise<Manifest> {
  const { range, step, source, path, now, campaign, simulation, notebook } = request;
  const { start_time: start, end_time: end } = rangeQuery(range);
  const manifest: Manifest = {
    formatVersion: MANIFEST_VERSION,
    savedAt: toIso(now),
    source: { name: source.name, url: source.url, simulated: source.simulated },
    range: { start: toIso(secondsToMillis(start)), end: toIso(secondsToMillis(end)) },
    stepSeconds: checked(stepSchema, step),
    emptySignals: [],
    files: [],
    ...(campaign && { campaign }),
  };

  /** The server's export lacks the faults that began before the range. */
  async function missingLabels(): Promise<Fault[]> {
    const faults = new Faults(transport);
    const running = simulation ? [] : await faults.runningAtStart(range);
    return [...running, ...(request.addedLabels ?? [])];
  }

  async function copyFiles(
    { entries }: SignalFiles,
    add: AddFile,
    addedLabels: Fault[],
  ): Promise<void> {
    for (const entry of entries) {
      const name = datasetName(entry.name);
      if (name === SIMULATED_MARK) manifest.source.simulated = true;
      if (name === SIMULATED_MARK || name === MANIFEST_NAME) continue;
      if (!name || manifest.files.some((file) => file.name === name)) {
        throw new Failure('download-damaged');
      }
      const content =
        name === GROUND_TRUTH_NAME && (addedLabels.length > 0 || campaign)
          ? [
              Buffer.from(
                addLabels(await text(entry.content), addedLabels, request.identifiedLabels),
              ),
            ]
          : entry.content;
      manifest.files.push(await add(name, content));
    }
  }

  async function addSignals(partPath: string, add: AddFile): Promise<void> {
    // One signal is compressed while the next is downloaded.
    const [downloading, copying] = [pLimit(1), pLimit(1)];
    let received = 0;

    async function addSignal(signal: Signal, own: WorkContext): Promise<void> {
      const files = await downloading(() => {
        const before = received;
        const wanted = { signal, range, step, simulation, slices, partPath: partPath + signal };
        return fetchSignalFiles(transport, wanted, {
          ...own,
          onProgress: ({ done }) => {
            received = before + done;
            context.onProgress?.({ done: received, total: null });
          },
        });
      });
      try {
        const addedLabels = signal === 'faults' ? await missingLabels() : [];
        await copying(async () => {
          await copyFiles(files, add, addedLabels);
          if (!files.hasRows && addedLabels.length === 0) manifest.emptySignals.push(signal);
        });
        if (addedLabels.length > 0 && files.entries.length === 0) {
          const labels = addLabels(observedGroundTruth([]), addedLabels);
          manifest.files.push(await add(GROUND_TRUTH_NAME, [Buffer.from(labels)]));
        }
      } finally {
        await files.remove();
      }
    }

    await addSignal('faults', {});
    await sideBySide(
      { signal: transport.signalFor(context) },
      TELEMETRY_SIGNALS.map((signal) => (own: WorkContext) => addSignal(signal, own)),
    );
  }

  async function fill(partPath: string, add: AddFile): Promise<Manifest> {
    await addSignals(partPath, add);
    manifest.files.push(...(await addNotes(add, notebook)));
    if (manifest.source.simulated) await add(SIMULATED_MARK, [Buffer.from(SIMULATED_TEXT)]);
    await add(MANIFEST_NAME, [Buffer.from(`${JSON.stringify(manifest, null, 2)}\n`)]);
    return manifest;
  }

  return writeWhole(path, async (temporaryPath) => {
    await writeFile(temporaryPath, '');
    // Beside the result, since the system's temporary folder may be small or held in memory.
    const partPath = `${temporaryPath}.`;
    const options = { mtime: new Date(now), signal: transport.signalFor(context) };
    return writeZip(temporaryPath, options, (add) => fill(partPath, add));
  });
}
