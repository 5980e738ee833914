import type { Scores } from './algorithms';
import type { Millis, Seconds, TimeRange } from './time';

export interface Page<T> {
  items: T[];
  total: number;
  /** From 1. The server clamps it, so it may not be the one asked for. */
  page: number;
  pageCount: number;
}

export interface TaskTemplate {
  id: number;
  name: string;
  typeId: number;
  algorithmName: string;
  /** Null for the template that training adds. */
  indicator: string | null;
  createdBy: string;
  createdAt: Millis;
  deleted: boolean;
}

/** A task is `stopped` when its container was deleted while it waited. */
export type TaskStatus =
  'waiting' | 'running' | 'finished' | 'failed' | 'interrupted' | 'stopped' | 'unknown';

export interface Task {
  id: number;
  name: string;
  status: TaskStatus;
  createdBy: string;
  createdAt: Millis;
}

export interface TaskInfo {
  name: string;
  runBy: string;
  range: TimeRange;
  datasetTypes: string[];
  /** The requested start, until the algorithm accepts the task. */
  start: Millis;
  /** The algorithm's own run time, without queueing and data collection. Null until it ends. */
  cost: Seconds | null;
  /** Null for training. */
  indicator: { name: string; fields: string[] } | null;
  scores: Scores | null;
}

/** On which data a task runs, and when. */
export interface TaskRun {
  range: TimeRange;
  /** Absent for "now". */
  start?: Millis;
}
