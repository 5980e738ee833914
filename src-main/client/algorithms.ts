import { openAsBlob } from 'node:fs';
import { access, constants, stat } from 'node:fs/promises';
import {
  DATASET_TYPES,
  type Algorithm,
  type Choice,
  type DatasetType,
  type DeployOptions,
  type Indicator,
  type RunnerStatus,
} from '@contract/evaluation/algorithms';
import { Failure } from '@contract/failure';
import type { TaskRun } from '@contract/evaluation/tasks';
import { deployableName, hasServerQuirks, isDeployableName } from '@contract/serverQuirks';
import { HOUR } from '@contract/time';
import { z } from 'zod';
import type { WorkContext } from '../jobs/work';
import {
  algorithmChoices,
  checkedName,
  indicatorFields,
  numeric,
  numericOrNull,
  runFields,
} from './algorithmWire';
import { ENDPOINTS } from './endpoints';
import { parsePythonJson } from './http/envelope';
import { multipart } from './http/multipart';
import type { Transport } from './http/transport';
import { algorithmDetails, runnerStatus } from './runWire';
import { checked } from './wire';

export interface AlgorithmPackage {
  name: string;
  typeId: number;
  datasetTypes: DatasetType[];
  isSplit: boolean;
  /** Of the zip. */
  path: string;
  /** Makes it the next version of an algorithm of that name. Needs the `versions` capability. */
  asNewVersion?: boolean;
}

const algorithmType = z
  .object({ id: z.number(), algorithm_type_name: z.string() })
  .transform((row): Choice => ({ id: row.id, name: row.algorithm_type_name }));

const indicator = z
  .object({
    id: z.number(),
    indicator_name: z.string(),
    algorithm_type: z.string(),
    format_json: indicatorFields,
  })
  .transform((row): Indicator => ({
    id: row.id,
    name: row.indicator_name,
    typeName: row.algorithm_type,
    fields: row.format_json,
  }));

const algorithm = z
  .object({
    id: z.number(),
    algorithm_name: z.string(),
    algorithm_type: numeric,
    is_split: z.boolean(),
    container_created: z.boolean(),
    container_id: z.string().nullable().catch(null),
    container_status: z.boolean().nullable().catch(null),
    cpu_count: numericOrNull,
    mem_limit: z.string().catch(''),
    details: algorithmDetails.optional(),
  })
  .transform((row): Algorithm => ({
    id: row.id,
    name: row.algorithm_name,
    typeId: row.algorithm_type,
    isSplit: row.is_split,
    container: row.container_created
      ? {
          id: row.container_id,
          running: row.container_status === true,
          cpus: row.cpu_count,
          memoryGigabytes: numericOrNull.parse(row.mem_limit.replace(/g$/i, '')),
        }
      : null,
    hasLeftoverContainer: !row.container_created && row.container_status !== null,
    ...(row.details && { details: row.details }),
  }));

const twiceEncodedChoices = z.preprocess(
  (data) => (typeof data === 'string' ? parsePythonJson(data) : data),
  algorithmChoices,
);

const limitsSchema = z.object({
  cpus: z.int().min(1).max(32),
  memoryGigabytes: z.int().min(1).max(64),
});
const datasetTypesSchema = z.array(z.enum(DATASET_TYPES)).min(1, 'Choose at least one data type');

/** Gigabytes of libraries take this long on a slow line. */
const BUILD_MILLIS = 2 * HOUR;

export class Algorithms {
  constructor(private readonly transport: Transport) {}

  types(): Promise<Choice[]> {
    return this.transport.data(ENDPOINTS.algorithmTypes, z.array(algorithmType));
  }

  indicators(): Promise<Indicator[]> {
    return this.transport.data(ENDPOINTS.indicators, z.array(indicator));
  }

  indicatorsOfType(typeId: number): Promise<Choice[]> {
    const choices = z.array(z.object({ id: z.number(), name: z.string() }));
    return this.transport.data(ENDPOINTS.indicatorsOfType, choices, { query: { id: typeId } });
  }

  list(): Promise<Algorithm[]> {
    return this.transport.data(ENDPOINTS.algorithms, z.array(algorithm));
  }

  /** Those with a container, of one type or of all. */
  deployed(typeId?: number): Promise<Choice[]> {
    const query = { type: typeId ?? '' };
    return this.transport.data(ENDPOINTS.deployedAlgorithms, twiceEncodedChoices, { query });
  }

  /** Uploads a package and gives its id. The server lower-cases the name. */
  async import(source: AlgorithmPackage, context: WorkContext = {}): Promise<number> {
    const { path } = source;
    const fields = {
      algorithm_name: checkedName(source.name),
      algorithm_type: String(source.typeId),
      dataset_type: checked(datasetTypesSchema, source.datasetTypes).join(','),
      is_split: source.isSplit ? '1' : '0',
      ...(source.asNewVersion && { new_version: '1' }),
    };
    this.#requireDeployable(fields.algorithm_name);
    // A blob would report these only in the middle of the upload.
    await access(path, constants.R_OK);
    if ((await stat(path)).isDirectory()) throw new Failure('file-is-folder', { path });
    const upload = multipart({ ...fields, uploaded_file: await openAsBlob(path) });
    return this.transport.data(ENDPOINTS.importAlgorithm, z.number(), { ...context, upload });
  }

  /** Its templates and tasks go too. AIOpsArena keeps its container: remove that first. */
  remove(name: string): Promise<void> {
    return this.transport.send(ENDPOINTS.deleteAlgorithm, { json: { algorithm_name: name } });
  }

  /** Gives the id of the training task. */
  async train(algorithmId: number, taskName: string, run: TaskRun): Promise<number> {
    const { start_time, ...fields } = runFields(run);
    const query = {
      algorithm_id: algorithmId,
      task_name: checkedName(taskName),
      ...fields,
      ...(start_time === '' ? {} : { start_time }),
    };
    return this.transport.data(ENDPOINTS.train, z.number(), { query });
  }

  /** Waits while the image builds, and gives the container's id. */
  async startContainer(name: string, options: DeployOptions): Promise<string> {
    const { cpus, memoryGigabytes } = checked(limitsSchema, options);
    this.#requireDeployable(name);
    const { timeLimit, interpreter, diskGigabytes, processes, buildEnvironment } = options;
    const json = {
      algorithm_name: name,
      cpu_count: cpus,
      mem_limit: `${memoryGigabytes}g`,
      ...(timeLimit === undefined ? {} : { time_limit: timeLimit }),
      ...(interpreter ? { interpreter } : {}),
      ...(diskGigabytes === undefined ? {} : { disk_limit: `${diskGigabytes}g` }),
      ...(processes === undefined ? {} : { process_limit: processes }),
      ...(buildEnvironment && { build_environment: true }),
    };
    const extraMillis = buildEnvironment ? BUILD_MILLIS : 0;
    return this.transport.data(ENDPOINTS.startContainer, z.string(), { json, extraMillis });
  }

  /** Also starts one that has stopped. */
  restartContainer(name: string): Promise<void> {
    return this.transport.send(ENDPOINTS.restartContainer, { json: { algorithm_name: name } });
  }

  removeContainer(name: string): Promise<void> {
    return this.transport.send(ENDPOINTS.deleteContainer, { json: { algorithm_name: name } });
  }

  /** Needs the `versions` capability. */
  cancelCheck(name: string): Promise<void> {
    return this.transport.send(ENDPOINTS.cancelCheck, { json: { algorithm_name: name } });
  }

  /** Needs the `runner` capability. */
  runnerStatus(): Promise<RunnerStatus> {
    return this.transport.data(ENDPOINTS.runnerStatus, runnerStatus);
  }

  /** Stores or withdraws the owner's consent to run packages where there is no sandbox. */
  allowUnconfined(allow: boolean): Promise<RunnerStatus> {
    const json = { allow_unconfined: allow };
    return this.transport.data(ENDPOINTS.runnerConsent, runnerStatus, { json });
  }

  /** The last lines. AIOpsArena ignores the count and sends them all. */
  async containerLog(algorithmId: number, lineCount: number): Promise<string[]> {
    const query = { id: algorithmId, line_num: checked(z.int().min(1), lineCount) };
    const text = await this.transport.data(ENDPOINTS.containerLog, z.string(), { query });
    const lines = text.split(/\r?\n/);
    if (lines.at(-1) === '') lines.pop();
    return lines.slice(-lineCount);
  }

  #requireDeployable(name: string): void {
    if (isDeployableName(name) || !hasServerQuirks((one) => this.transport.can(one))) return;
    throw new Failure('algorithm-name-undeployable', { name, suggestion: deployableName(name) });
  }
}
