import type { FailureData } from '@contract/failure';
import type { Clock, Millis, TimeRange } from '@contract/time';
import type { DataFacts } from '../../evaluation/runner/jobProtocol';
import type { Scenario } from '../../evaluation/jobs/windows';
import { Refusal } from '../http/answers';
import type { Database } from '../store/database';
import { decodeRow, jsonColumn } from '../store/rows';

export type DatasetSource =
  | { origin: 'window'; range: TimeRange }
  | { origin: 'starter'; range: TimeRange; scenario: Scenario }
  | { origin: 'archive'; range: null };

export interface Dataset {
  id: number;
  name: string;
  source: DatasetSource;
  status: 'waiting' | 'running' | 'finished' | 'failed';
  failure: FailureData | null;
  /** Null until it has finished. */
  facts: DataFacts | null;
  createdBy: string;
  createdAt: Millis;
}

/** What a task runs on. */
export interface TaskData {
  range: TimeRange;
  /** Null for a range of the lab's own telemetry. The name outlives the data set. */
  dataset: { id: number; name: string } | null;
  simulated: boolean;
}

export class Datasets {
  constructor(
    private readonly database: Database,
    private readonly now: Clock,
  ) {}

  all(): Dataset[] {
    return this.select('true');
  }

  unfinished(): Dataset[] {
    return this.select(`status IN ('waiting', 'running')`);
  }

  find(id: number): Dataset | undefined {
    return this.select('id = ?', id)[0];
  }

  get(id: number): Dataset {
    const dataset = this.find(id);
    if (!dataset) throw new Refusal('Dataset not exists.');
    return dataset;
  }

  finished(id: number): Dataset & { facts: DataFacts } {
    const { facts, ...dataset } = this.get(id);
    if (!facts) throw new Refusal('Dataset is not finished.');
    return { ...dataset, facts };
  }

  /** What a task on a finished data set runs on. */
  readyData(id: number): TaskData {
    const { name, facts } = this.finished(id);
    return { range: facts.range, dataset: { id, name }, simulated: facts.simulated };
  }

  add(name: string, source: DatasetSource, createdBy: string): number {
    if (this.select('name = ?', name).length > 0) throw new Refusal('Dataset already exists.');
    return this.database.insert('datasets', {
      name,
      source: JSON.stringify(source),
      created_by: createdBy,
      created_at: this.now(),
    });
  }

  setStatus(
    id: number,
    status: Dataset['status'],
    { failure, facts }: { failure?: FailureData; facts?: DataFacts } = {},
  ): void {
    this.database.run(
      'UPDATE datasets SET status = ?, failure = ?, facts = ? WHERE id = ?',
      ...[status, jsonColumn(failure ?? null), jsonColumn(facts ?? null), id],
    );
  }

  remove(id: number): void {
    this.database.run('DELETE FROM datasets WHERE id = ?', id);
  }

  private select(where: string, ...values: (number | string)[]): Dataset[] {
    const rows = this.database.all(
      `SELECT id, name, source, status, failure, facts, created_by AS createdBy,
              created_at AS createdAt
       FROM datasets WHERE ${where} ORDER BY id`,
      ...values,
    );
    return rows.map((row) => decodeRow<Dataset>(row, { json: ['source', 'failure', 'facts'] }));
  }
}
