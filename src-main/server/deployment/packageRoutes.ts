import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { DATASET_TYPES } from '@contract/evaluation/algorithms';
import { Failure } from '@contract/failure';
import type { Clock } from '@contract/time';
import { z } from 'zod';
import type { Environment } from '../../evaluation/environments';
import { GIB } from '../../store/limits';
import { requirePermission } from '../accounts/permissions';
import { publicFailure } from '../activeWork';
import { BadInput, data, parse, Refusal, relayed, type Answer } from '../http/answers';
import { algorithmType, id, label, optional } from '../http/fields';
import { get, post, type Call, type Route, type Caller } from '../http/route';
import { receiveUpload } from '../http/upload';
import type { Database } from '../store/database';
import type { Folders } from '../store/folders';
import { sweepFiles } from '../store/sweepFiles';
import type { TaskQueue } from '../tasks/queue';
import type { Tasks } from '../tasks/tasks';
import type { Templates } from '../tasks/templates';
import type { Algorithm, Algorithms, NewVersion } from '../algorithms/algorithms';
import type { DeployChecks } from './deployChecks';
import { packageZip, sampleDataset, template } from './downloads';
import { withEnvironment } from '../algorithms/environments';
import { unpackPackage } from '../algorithms/unpack';

const MAX_UPLOAD_BYTES = GIB;

const algorithmName = label.transform((name) => name.toLowerCase());
export const namedSchema = z.object({ algorithm_name: algorithmName });
const flag = z.enum(['0', '1']).transform((digit) => digit === '1');

const importSchema = namedSchema.extend({
  algorithm_type: algorithmType,
  dataset_type: z
    .string()
    .transform((text) => [...new Set(text.split(','))])
    .pipe(z.array(z.enum(DATASET_TYPES))),
  is_split: flag,
  new_version: optional(flag),
});
type ImportForm = z.infer<typeof importSchema>;

interface Unpacked {
  contents: Required<NewVersion>;
  packageFolder: string;
  zipPath: string;
}

interface Dependencies {
  database: Database;
  algorithms: Algorithms;
  templates: Templates;
  tasks: Tasks;
  folders: Folders;
  queue: TaskQueue;
  checks: DeployChecks;
  now: Clock;
}

export function packageRoutes(deps: Dependencies): Route[] {
  const { database, algorithms, templates, tasks, folders, queue, checks, now } = deps;

  /** The algorithm that the upload becomes a version of, if its name is taken. */
  function predecessor(form: ImportForm): Algorithm | undefined {
    const known = algorithms.find('name', form.algorithm_name);
    if (!known) return undefined;
    if (!form.new_version) {
      throw new BadInput('Algorithm already exists, please do not import again');
    }
    const { name } = known;
    if (known.builtIn) throw relayed(new Failure('version-of-built-in', { name }));
    // Its templates and records rest on these two.
    if (known.type !== form.algorithm_type || known.isSplit !== form.is_split) {
      throw relayed(new Failure('version-differs', { name }));
    }
    return known;
  }

  /** A deployed algorithm runs a new version at once, so that must load on the same terms. */
  async function checkVersion(
    known: Algorithm,
    { contents, packageFolder }: Unpacked,
    caller: Caller,
  ): Promise<Environment | null> {
    if (!known.deployment) return null;
    const candidate = { ...known, ...contents, packageFolder, byOwner: caller.isOwner };
    return checks.run(candidate, known.deployment).catch((error: unknown) => {
      throw error instanceof Failure ? relayed(publicFailure(error, folders.root)) : error;
    });
  }

  function keep(
    form: ImportForm,
    { contents, packageFolder, zipPath }: Unpacked,
    environment: Environment | null,
  ): number {
    const known = predecessor(form);
    const version = (known?.version ?? 0) + 1;
    const { algorithm_name: name, algorithm_type: type, is_split: isSplit } = form;
    if (known) algorithms.addVersion(known.id, version, contents);
    if (known?.deployment) {
      algorithms.setDeployment(known.id, withEnvironment(known.deployment, version, environment));
    }
    const keptId =
      known?.id ?? algorithms.add({ ...contents, name, type, isSplit, builtIn: false });
    mkdirSync(folders.algorithm(keptId), { recursive: true });
    // A kill before an earlier import was recorded leaves its files.
    rmSync(folders.package(keptId, version), { recursive: true, force: true });
    renameSync(packageFolder, folders.package(keptId, version));
    renameSync(zipPath, folders.packageZip(keptId, version));
    return keptId;
  }

  async function importPackage({ body }: Call, caller: Caller, scratch: string): Promise<Answer> {
    const { fields, files } = await receiveUpload(body, scratch, MAX_UPLOAD_BYTES);
    const form = parse(importSchema, fields);
    const zip = files.find(({ field }) => field === 'uploaded_file');
    if (!zip) throw new BadInput('uploaded_file is missing.');
    const packageFolder = join(scratch, 'package');
    const contents = {
      ...(await unpackPackage(zip.path, packageFolder)),
      signals: form.dataset_type,
      packageHash: zip.sha256,
      importedAt: now(),
    };
    const unpacked = { contents, packageFolder, zipPath: zip.path };
    const known = predecessor(form);
    const environment = known ? await checkVersion(known, unpacked, caller) : null;
    const keptId = database.transaction(() => keep(form, unpacked, environment));
    return data(keptId, 'Algorithm imported successfully!');
  }

  async function remove({ json }: Call, caller: Caller): Promise<Answer> {
    const algorithm = algorithms.get('name', parse(namedSchema, json()).algorithm_name);
    if (algorithm.builtIn) throw new Refusal('A built-in algorithm cannot be deleted.');
    if (templates.all().some(({ algorithmId }) => algorithmId === algorithm.id)) {
      requirePermission(caller, 'algorithmTemplate');
    }
    if (tasks.of('algorithm_id', algorithm.id).length > 0)
      requirePermission(caller, 'evaluateData');
    algorithms.setDeployment(algorithm.id, null);
    await queue.interruptAll('algorithm_id', algorithm.id);
    algorithms.remove(algorithm.id);
    await checks.cancel(algorithm.id);
    await sweepFiles(database, folders);
    return data(null, 'Delete algorithm successfully.');
  }

  function download({ query }: Call): Promise<Answer> {
    const form = parse(z.object({ id, version: optional(id) }), query);
    return packageZip(folders, algorithms.atVersion(form.id, form.version));
  }

  return [
    {
      ...post('/algorithm/import', 'algorithmManagement', (call, caller) =>
        folders.scratch((scratch) => importPackage(call, caller, scratch)),
      ),
      failurePrefix: 'Import algorithm failed: ',
      streamsBody: true,
    },
    {
      ...post('/algorithm/delete', 'algorithmManagement', remove),
      failurePrefix: 'Delete algorithm failed:',
    },
    get('/algorithm/export', 'algorithmManagement', ({ query }) =>
      template(parse(z.object({ is_split: flag }), query).is_split),
    ),
    get('/algorithm/download', 'algorithmManagement', sampleDataset),
    get('/algorithm/package', 'algorithmManagement', download),
  ];
}
