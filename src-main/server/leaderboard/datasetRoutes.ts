import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { importOptionsSchema, type ImportOptions } from '@contract/telemetry/archive';
import { toIso, type Clock } from '@contract/time';
import { z } from 'zod';
import { MAX_WINDOW_DURATION } from '../../evaluation/jobs/windows';
import { GIB } from '../../store/limits';
import type { Users } from '../accounts/users';
import { checkInnerPath, refusingClashes } from '../algorithms/unpack';
import type { Dispatcher } from '../dispatcher';
import { BadInput, data, parse, Refusal, type Answer } from '../http/answers';
import { failureWire, id, label, rangeWire } from '../http/fields';
import { readRange } from '../http/ranges';
import { get, post, type Call, type Route, type Caller } from '../http/route';
import { receiveUpload, type Upload } from '../http/upload';
import type { Database } from '../store/database';
import type { Folders } from '../store/folders';
import { sweepFiles } from '../store/sweepFiles';
import type { Tasks } from '../tasks/tasks';
import type { Windows } from '../telemetry/windows';
import { optionsIn, uploadIn, type Collector } from '../datasets/collector';
import { checksWire } from '../datasets/datasetChecks';
import { datasetZip } from '../datasets/datasetZip';
import type { Dataset, Datasets } from '../datasets/datasets';
import type { Records } from './records';

const MAX_UPLOAD_BYTES = 16 * GIB;
const namedSchema = z.object({ dataset_name: label });

const datasetWire = ({ facts, source, ...dataset }: Dataset): object => ({
  id: dataset.id,
  dataset_name: dataset.name,
  status: dataset.status,
  create_person: dataset.createdBy,
  create_time: toIso(dataset.createdAt),
  details: {
    origin: source.origin,
    range: rangeWire(facts?.range ?? source.range),
    archive_id: facts?.archiveId ?? null,
    simulated: facts?.simulated ?? source.origin !== 'archive',
    failure: failureWire(dataset.failure),
    hash: facts?.hash ?? null,
    fault_count: facts?.faults.length ?? null,
    signals: facts?.signals ?? [],
    ...(facts && checksWire(facts)),
  },
});

function namesOf({ fields: { paths }, files }: Upload): string[] {
  if (paths === undefined) return files.map(({ name }) => name);
  try {
    return z.array(z.string()).length(files.length).parse(JSON.parse(paths));
  } catch {
    throw new BadInput('paths must be a JSON list with one name for each file.');
  }
}

function optionsOf({ fields: { options = '{}' } }: Upload): ImportOptions {
  try {
    return importOptionsSchema.parse(JSON.parse(options));
  } catch {
    throw new BadInput('options must be the JSON of valid import options.');
  }
}

/** Lays the files out under their names, which some formats need. */
async function arrange(upload: Upload, folder: string): Promise<void> {
  if (upload.files.length === 0) throw new BadInput('The form has no file.');
  const names = namesOf(upload);
  for (const [index, file] of upload.files.entries()) {
    const name = checkInnerPath(names[index] ?? '');
    const path = join(folder, name);
    await refusingClashes(name, async () => {
      await mkdir(dirname(path), { recursive: true });
      // Renaming alone would replace a file of the same name.
      await writeFile(path, '', { flag: 'wx' });
      await rename(file.path, path);
    });
  }
}

interface Dependencies {
  database: Database;
  users: Users;
  datasets: Datasets;
  records: Records;
  tasks: Tasks;
  folders: Folders;
  windows: Windows;
  collector: Collector;
  dispatcher: Dispatcher;
  now: Clock;
}

export function datasetRoutes(deps: Dependencies): Route[] {
  const {
    database,
    users,
    datasets,
    records,
    tasks,
    folders,
    windows,
    collector,
    dispatcher,
    now,
  } = deps;

  function create({ query }: Call, caller: Caller): Answer {
    const { dataset_name } = parse(namedSchema, query);
    const range = readRange(query, MAX_WINDOW_DURATION);
    windows.requireTelemetry(range, now());
    datasets.add(dataset_name, { origin: 'window', range }, users.nameOf(caller.userId));
    dispatcher.wake();
    return data(null);
  }

  async function importArchive({ body }: Call, caller: Caller, scratch: string): Promise<Answer> {
    const upload = await receiveUpload(body, scratch, MAX_UPLOAD_BYTES);
    const { dataset_name } = parse(namedSchema, upload.fields);
    const options = optionsOf(upload);
    await arrange(upload, uploadIn(scratch));
    const datasetId = database.transaction(() => {
      const added = datasets.add(
        dataset_name,
        { origin: 'archive', range: null },
        users.nameOf(caller.userId),
      );
      mkdirSync(folders.dataset(added), { recursive: true });
      renameSync(uploadIn(scratch), uploadIn(folders.dataset(added)));
      writeFileSync(optionsIn(folders.dataset(added)), JSON.stringify(options));
      return added;
    });
    dispatcher.wake();
    return data(datasetId);
  }

  async function remove({ json }: Call): Promise<Answer> {
    const dataset = datasets.get(parse(z.object({ id }), json()).id);
    const isUsed =
      records.all().some(({ datasetId }) => datasetId === dataset.id) ||
      tasks.active().some((task) => task.data.dataset?.id === dataset.id);
    if (isUsed) throw new Refusal('Dataset is in use.');
    datasets.remove(dataset.id);
    await collector.cancel(dataset.id);
    await sweepFiles(database, folders);
    return data(null);
  }

  return [
    get('/leaderboard/querydataset', 'rankings', () => data(datasets.all().map(datasetWire))),
    get('/leaderboard/createdataset', 'evaluateData', create),
    {
      ...post('/leaderboard/importdataset', 'evaluateData', (call, caller) =>
        folders.scratch((scratch) => importArchive(call, caller, scratch)),
      ),
      streamsBody: true,
    },
    // An uploaded archive is real data, so a guest may not take it away.
    get('/leaderboard/exportdataset', 'evaluateData', ({ query }) =>
      datasetZip(datasets, folders, parse(z.object({ id }), query).id),
    ),
    post('/leaderboard/deletedataset', 'evaluateData', remove),
  ];
}
