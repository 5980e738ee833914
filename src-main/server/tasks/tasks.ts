import type { LimitsInForce } from '@contract/evaluation/algorithms';
import type { Enforcement } from '@contract/evaluation/limits';
import type { FailureData } from '@contract/failure';
import type { Judgement } from '@contract/evaluation/scores';
import type { Clock, Millis, TimeRange } from '@contract/time';
import type { TaskData } from '../datasets/datasets';
import type { Database } from '../store/database';
import { decodeRow, jsonColumn } from '../store/rows';
import type { Variant } from './variants';

export type Status = 'waiting' | 'running' | 'finished' | 'failed' | 'interrupted';

/** What is settled when the algorithm starts. */
export interface Provenance {
  packageHash: string;
  datasetHash: string;
  overlap: TimeRange | null;
  limits: LimitsInForce;
  /** Absent for a run of an earlier release. */
  enforcement?: Enforcement;
}

export interface NewTask extends Variant {
  name: string;
  algorithmId: number;
  /** A task belongs either to a template or to a record. */
  templateId: number | null;
  recordId: number | null;
  isTraining: boolean;
  data: TaskData;
  dueAt: Millis;
  seed: number;
  createdBy: string;
}

export interface Task extends NewTask {
  id: number;
  status: Status;
  failure: FailureData | null;
  provenance: Provenance | null;
  createdAt: Millis;
  /** Of the algorithm itself, without collecting data and judging. */
  startedAt: Millis | null;
  endedAt: Millis | null;
}

export type Owner = 'algorithm_id' | 'template_id' | 'record_id';

export const isActive = ({ status }: Task): boolean => status === 'waiting' || status === 'running';

export class Tasks {
  constructor(
    private readonly database: Database,
    private readonly now: Clock,
  ) {}

  add(task: NewTask): number {
    return this.database.insert('tasks', {
      name: task.name,
      algorithm_id: task.algorithmId,
      template_id: task.templateId,
      record_id: task.recordId,
      is_training: Number(task.isTraining),
      data: JSON.stringify(task.data),
      due_at: task.dueAt,
      seed: task.seed,
      version: task.version,
      params: JSON.stringify(task.params),
      created_by: task.createdBy,
      created_at: this.now(),
    });
  }

  find(id: number): Task | undefined {
    return this.select('id = ?', id)[0];
  }

  of(owner: Owner, id: number): Task[] {
    return this.select(`${owner} = ? ORDER BY algorithm_id, id`, id);
  }

  /** Those that wait or run, in the order of their turn. */
  active(): Task[] {
    return this.select(`status IN ('waiting', 'running') ORDER BY due_at, id`);
  }

  /** Newest first, without the runs of records. */
  page(offset: number, count: number): Task[] {
    return this.select('record_id IS NULL ORDER BY id DESC LIMIT ? OFFSET ?', count, offset);
  }

  listedCount(): number {
    const row = this.database.get('SELECT count(*) AS count FROM tasks WHERE record_id IS NULL');
    return (row as { count: number }).count;
  }

  latestStarted(algorithmId: number, count: number): Task[] {
    const where = `algorithm_id = ? AND status <> 'waiting' ORDER BY due_at DESC, id DESC LIMIT ?`;
    return this.select(where, algorithmId, count);
  }

  judgementOf(id: number): Judgement | null {
    const row = this.database.get('SELECT judgement FROM tasks WHERE id = ?', id);
    return decodeRow<{ judgement: Judgement | null }>(row, { json: ['judgement'] }).judgement;
  }

  setStatus(
    id: number,
    status: Status,
    { failure, judgement }: { failure?: FailureData; judgement?: Judgement } = {},
  ): void {
    this.database.run(
      'UPDATE tasks SET status = ?, failure = ?, judgement = ? WHERE id = ?',
      ...[status, jsonColumn(failure ?? null), jsonColumn(judgement ?? null), id],
    );
  }

  noteStart(id: number, data: TaskData, provenance: Provenance): void {
    this.database.run(
      'UPDATE tasks SET data = ?, provenance = ?, started_at = ? WHERE id = ?',
      ...[JSON.stringify(data), JSON.stringify(provenance), this.now(), id],
    );
  }

  noteEnd(id: number): void {
    this.database.run('UPDATE tasks SET ended_at = ? WHERE id = ?', this.now(), id);
  }

  remove(id: number): void {
    this.database.run('DELETE FROM tasks WHERE id = ?', id);
  }

  private select(where: string, ...values: number[]): Task[] {
    const rows = this.database.all(
      `SELECT id, name, algorithm_id AS algorithmId, template_id AS templateId,
              record_id AS recordId, is_training AS isTraining, data, due_at AS dueAt, seed, status,
              failure, provenance, created_by AS createdBy, created_at AS createdAt,
              started_at AS startedAt, ended_at AS endedAt, version, params
       FROM tasks WHERE ${where}`,
      ...values,
    );
    return rows.map((row) =>
      decodeRow<Task>(row, {
        json: ['data', 'failure', 'provenance', 'params'],
        flags: ['isTraining'],
      }),
    );
  }
}
