import type { Choice } from '@contract/algorithms';
import type {
  AlgorithmMedals,
  Dataset,
  EvaluationRecord,
  EvaluationResult,
} from '@contract/leaderboard';
import type { TimeRange } from '@contract/time';
import { z } from 'zod';
import { algorithmChoices, checkedName, commaList, idList, numeric, scores } from './algorithmWire';
import { ENDPOINTS } from './endpoints';
import type { Transport } from './http/transport';
import { rangeQuery, textTime } from './wire';

/** A row with `algorithm` and one member for each indicator. */
const byAlgorithm = z
  .looseObject({ algorithm: z.unknown() })
  .transform(({ algorithm, ...byIndicator }) => ({ algorithm, byIndicator }));

const medalCounts = z.record(z.enum(['gold', 'silver', 'copper', 'strawberry', 'total']), numeric);

const medals = byAlgorithm
  .pipe(z.object({ algorithm: z.string(), byIndicator: z.record(z.string(), medalCounts) }))
  .transform(({ algorithm, byIndicator }): AlgorithmMedals => ({
    algorithmName: algorithm,
    byIndicator,
  }));

const result = byAlgorithm
  .pipe(z.object({ algorithm: numeric, byIndicator: z.record(z.string(), scores) }))
  .transform(({ algorithm, byIndicator }): EvaluationResult => ({
    algorithmId: algorithm,
    byIndicator,
  }));

const record = z
  .object({
    record_id: z.number(),
    record_name: z.string(),
    dataset: z.string(),
    algorithm_list: commaList,
  })
  .transform((row): EvaluationRecord => ({
    id: row.record_id,
    name: row.record_name,
    datasetName: row.dataset,
    algorithmIds: [...new Set(row.algorithm_list.map(Number).filter(Number.isInteger))],
  }));

const dataset = z
  .object({
    id: z.number(),
    dataset_name: z.string(),
    status: z.enum(['waiting', 'running', 'finished', 'failed', 'unknown']).catch('unknown'),
    create_person: z.string(),
    create_time: textTime,
  })
  .transform((row): Dataset => ({
    id: row.id,
    name: row.dataset_name,
    status: row.status,
    createdBy: row.create_person,
    createdAt: row.create_time,
  }));

export class Leaderboard {
  constructor(private readonly transport: Transport) {}

  /** Those that can be evaluated. A real server silently skips any other. */
  algorithms(typeId: number): Promise<Choice[]> {
    const query = { algorithm_type: typeId };
    return this.transport.data(ENDPOINTS.runningAlgorithms, algorithmChoices, { query });
  }

  medals(typeId: number): Promise<AlgorithmMedals[]> {
    const query = { algorithm_type: typeId };
    return this.transport.data(ENDPOINTS.medals, z.array(medals), { query });
  }

  records(typeId: number): Promise<EvaluationRecord[]> {
    const query = { algorithm_type: typeId };
    return this.transport.data(ENDPOINTS.records, z.array(record), { query });
  }

  results(recordId: number): Promise<EvaluationResult[]> {
    const query = { record_id: recordId };
    return this.transport.data(ENDPOINTS.recordResults, z.array(result), { query });
  }

  async createRecord(form: {
    name: string;
    typeId: number;
    datasetId: number;
    algorithmIds: number[];
  }): Promise<void> {
    const query = {
      record_name: checkedName(form.name),
      algorithm_type: form.typeId,
      dataset: form.datasetId,
      algorithm_list: idList(form.algorithmIds),
    };
    await this.transport.send(ENDPOINTS.createRecord, { query });
  }

  async addAlgorithms(recordId: number, algorithmIds: number[]): Promise<void> {
    const query = { record_id: recordId, algorithm_list: idList(algorithmIds) };
    await this.transport.send(ENDPOINTS.addToRecord, { query });
  }

  reevaluate(recordId: number, algorithmId: number): Promise<void> {
    const query = { record_id: recordId, algorithm: algorithmId };
    return this.transport.send(ENDPOINTS.reevaluate, { query });
  }

  datasets(): Promise<Dataset[]> {
    return this.transport.data(ENDPOINTS.datasets, z.array(dataset));
  }

  /** The data is collected later, and a repeated name fails only then. */
  async createDataset(name: string, range: TimeRange): Promise<void> {
    const query = { dataset_name: checkedName(name), ...rangeQuery(range) };
    await this.transport.send(ENDPOINTS.createDataset, { query });
  }
}
