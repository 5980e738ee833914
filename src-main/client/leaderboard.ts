import type { Choice } from '@contract/evaluation/algorithms';
import type {
  AlgorithmMedals,
  Dataset,
  EvaluationRecord,
  EvaluationResult,
  Starter,
} from '@contract/evaluation/leaderboard';
import type { VariantChoice } from '@contract/evaluation/parameters';
import { Failure } from '@contract/failure';
import type { ScoreMode } from '@contract/evaluation/scores';
import type { TimeRange } from '@contract/time';
import type { ImportOptions } from '@contract/telemetry/archive';
import { hasServerQuirks, isFolderName } from '@contract/serverQuirks';
import { z } from 'zod';
import type { WorkContext } from '../jobs/work';
import { writeWhole } from '../storage/writeWhole';
import { algorithmChoices, checkedName, commaList, idList, numeric, scores } from './algorithmWire';
import { archiveUpload } from './archiveUpload';
import { ENDPOINTS } from './endpoints';
import { fetchZip } from './downloads/fetchZip';
import type { Transport } from './http/transport';
import { datasetDetails, placings, runDetails, starter } from './runWire';
import { rangeQuery, textTime } from './wire';

/** A row with `algorithm`, one member for each indicator, and the lab's additions. */
const byAlgorithm = z
  .looseObject({ algorithm: z.unknown() })
  .transform(({ algorithm, details, placings, ...byIndicator }): unknown => ({
    algorithm,
    details,
    placings,
    byIndicator,
  }));

const medalCounts = z.record(z.enum(['gold', 'silver', 'copper', 'strawberry', 'total']), numeric);

const medals = byAlgorithm
  .pipe(z.object({ algorithm: z.string(), byIndicator: z.record(z.string(), medalCounts) }))
  .transform(({ algorithm, byIndicator }): AlgorithmMedals => ({
    algorithmName: algorithm,
    byIndicator,
  }));

const result = byAlgorithm
  .pipe(
    z.object({
      algorithm: numeric,
      byIndicator: z.record(z.string(), scores),
      details: runDetails.optional(),
      placings: placings.optional(),
    }),
  )
  .transform((row): EvaluationResult => ({
    algorithmId: row.algorithm,
    byIndicator: row.byIndicator,
    ...(row.details && { details: row.details }),
    ...(row.placings && { placings: row.placings }),
  }));

const record = z
  .object({
    record_id: z.number(),
    record_name: z.string(),
    dataset: z.string(),
    algorithm_list: commaList,
    dataset_id: z.number().optional(),
    run_count: z.number().optional(),
    runs: z.object({ active: z.number(), failed: z.number() }).optional(),
  })
  .transform((row): EvaluationRecord => ({
    id: row.record_id,
    name: row.record_name,
    datasetName: row.dataset,
    algorithmIds: [...new Set(row.algorithm_list.map(Number).filter(Number.isInteger))],
    ...(row.dataset_id === undefined ? {} : { datasetId: row.dataset_id }),
    ...(row.run_count === undefined ? {} : { runCount: row.run_count }),
    ...(row.runs && { runs: row.runs }),
  }));

const dataset = z
  .object({
    id: z.number(),
    dataset_name: z.string(),
    status: z.enum(['waiting', 'running', 'finished', 'failed', 'unknown']).catch('unknown'),
    create_person: z.string(),
    create_time: textTime,
    details: datasetDetails.optional(),
  })
  .transform((row): Dataset => ({
    id: row.id,
    name: row.dataset_name,
    status: row.status,
    createdBy: row.create_person,
    createdAt: row.create_time,
    ...(row.details && { details: row.details }),
  }));

/** By algorithm id. Needs the `versions` capability. */
type Variants = Record<string, VariantChoice>;

/** They travel in the query, and the lab takes 16 KiB of headers. */
const MAX_VARIANTS_LENGTH = 12_000;

function entrants(algorithmIds: number[], variants: Variants = {}): Record<string, string> {
  const text = JSON.stringify(variants);
  if (encodeURIComponent(text).length > MAX_VARIANTS_LENGTH) {
    throw new Failure('variants-too-long');
  }
  return { algorithm_list: idList(algorithmIds), ...(text === '{}' ? {} : { variants: text }) };
}

export class Leaderboard {
  constructor(private readonly transport: Transport) {}

  /** Those that can be evaluated. AIOpsArena silently skips any other. */
  algorithms(typeId: number): Promise<Choice[]> {
    const query = { algorithm_type: typeId };
    return this.transport.data(ENDPOINTS.runningAlgorithms, algorithmChoices, { query });
  }

  /** `mode` needs the `medals` capability. The default is `textbook`. */
  medals(typeId: number, mode?: ScoreMode): Promise<AlgorithmMedals[]> {
    const query = { algorithm_type: typeId, ...(mode && { mode }) };
    return this.transport.data(ENDPOINTS.medals, z.array(medals), { query });
  }

  records(typeId: number): Promise<EvaluationRecord[]> {
    const query = { algorithm_type: typeId };
    return this.transport.data(ENDPOINTS.records, z.array(record), { query });
  }

  /** `mode` needs the `medals` capability, and decides `byIndicator` and `placings`. */
  results(recordId: number, mode?: ScoreMode): Promise<EvaluationResult[]> {
    const query = { record_id: recordId, ...(mode && { mode }) };
    return this.transport.data(ENDPOINTS.recordResults, z.array(result), { query });
  }

  async createRecord(form: {
    name: string;
    typeId: number;
    datasetId: number;
    algorithmIds: number[];
    variants?: Variants;
    /** Needs the `run-details` capability. The default is 0. */
    seed?: number;
  }): Promise<void> {
    const query = {
      record_name: checkedName(form.name),
      algorithm_type: form.typeId,
      dataset: form.datasetId,
      ...entrants(form.algorithmIds, form.variants),
      ...(form.seed === undefined ? {} : { seed: form.seed }),
    };
    await this.transport.send(ENDPOINTS.createRecord, { query });
  }

  async addAlgorithms(
    recordId: number,
    algorithmIds: number[],
    variants?: Variants,
  ): Promise<void> {
    const query = { record_id: recordId, ...entrants(algorithmIds, variants) };
    await this.transport.send(ENDPOINTS.addToRecord, { query });
  }

  /** All of the algorithm's runs in the record, or the one task. */
  reevaluate(recordId: number, algorithmId: number, taskId?: number): Promise<void> {
    const query = {
      record_id: recordId,
      algorithm: algorithmId,
      ...(taskId === undefined ? {} : { task_id: taskId }),
    };
    return this.transport.send(ENDPOINTS.reevaluate, { query });
  }

  datasets(): Promise<Dataset[]> {
    return this.transport.data(ENDPOINTS.datasets, z.array(dataset));
  }

  /** The data is collected later, and a repeated name fails only then. */
  async createDataset(name: string, range: TimeRange): Promise<void> {
    const query = { dataset_name: checkedName(name), ...rangeQuery(range) };
    if (hasServerQuirks((one) => this.transport.can(one)) && !isFolderName(query.dataset_name)) {
      throw new Failure('dataset-name-unusable');
    }
    await this.transport.send(ENDPOINTS.createDataset, { query });
  }

  /** Uploads an archive's zips, files or folders, and gives the id. Needs `stored-datasets`. */
  async importDataset(
    name: string,
    paths: string[],
    context: WorkContext = {},
    options: ImportOptions = {},
  ): Promise<number> {
    const upload = await archiveUpload(checkedName(name), paths, options);
    return this.transport.data(ENDPOINTS.importDataset, z.number(), { ...context, upload });
  }

  /** Saves a finished data set as a zip that opens as an archive. Needs `stored-datasets`. */
  async exportDataset(id: number, path: string, context: WorkContext = {}): Promise<void> {
    const call = { ...context, query: { id } };
    await writeWhole(path, (temporaryPath) =>
      fetchZip(this.transport, ENDPOINTS.exportDataset, call, temporaryPath),
    );
  }

  /** Needs `leaderboard-delete`. One that a record or an unfinished task uses is refused. */
  removeDataset(id: number): Promise<void> {
    return this.transport.send(ENDPOINTS.deleteDataset, { json: { id } });
  }

  /** Needs `leaderboard-delete`. Its runs end, and its medals go. */
  removeRecord(id: number): Promise<void> {
    return this.transport.send(ENDPOINTS.deleteRecord, { json: { id } });
  }

  /** Evaluates the built-in algorithms on a simulated data set. Needs `starter`; safe to repeat. */
  starter(): Promise<Starter> {
    return this.transport.data(ENDPOINTS.starter, starter, { json: {} });
  }
}
