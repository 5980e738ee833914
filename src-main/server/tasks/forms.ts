import { MAX_SEED } from '@contract/seeds';
import { millis, SECOND, type Millis } from '@contract/time';
import { z } from 'zod';
import { MAX_WINDOW_DURATION } from '../../evaluation/jobs/windows';
import { BadInput, data, parse, type Answer } from '../http/answers';
import { id, optional, whole } from '../http/fields';
import { readRange } from '../http/ranges';
import type { Datasets, TaskData } from '../datasets/datasets';
import type { Windows } from '../telemetry/windows';
import type { NewTask } from './tasks';

const END_OF_2099 = 4_102_444_799;

export const seed = optional(whole(0, MAX_SEED));

const runSchema = z.object({
  dataset_range: optional(
    z.string().regex(/^\d{1,11},\d{1,11}$/, 'must be two Unix times, as start,end'),
  ),
  dataset_id: optional(id),
  execute_type: whole(0, 1),
  start_time: optional(whole(0, END_OF_2099)),
  seed,
});

function readData(
  datasets: Datasets,
  windows: Windows,
  form: z.infer<typeof runSchema>,
  dueAt: number,
): TaskData {
  if ((form.dataset_id === undefined) === (form.dataset_range === undefined)) {
    throw new BadInput('Give either dataset_range or dataset_id.');
  }
  if (form.dataset_id !== undefined) return datasets.readyData(form.dataset_id);
  const [start_time, end_time] = form.dataset_range?.split(',') ?? [];
  const range = readRange({ start_time, end_time }, MAX_WINDOW_DURATION);
  windows.requireTelemetry(range, dueAt);
  return { range, dataset: null, simulated: true };
}

/** Reads on which data a task is to run, and when. */
export function readRun(
  datasets: Datasets,
  windows: Windows,
  now: Millis,
  input: unknown,
): Pick<NewTask, 'data' | 'dueAt' | 'seed'> {
  const form = parse(runSchema, input);
  const start = form.execute_type === 1 ? form.start_time : 0;
  if (start === undefined) throw new BadInput('start_time is missing.');
  const dueAt = millis(Math.max(now, start * SECOND));
  return { data: readData(datasets, windows, form, dueAt), dueAt, seed: form.seed ?? 0 };
}

const pageSchema = z.object({ page: optional(whole()), page_size: optional(whole(1, 1000)) });

/** A page beyond either end gives the nearest one. */
export function pageOf(
  query: unknown,
  total: number,
  items: (offset: number, count: number) => object[],
): Answer {
  const { page = 1, page_size = 20 } = parse(pageSchema, query);
  const num_pages = Math.max(1, Math.ceil(total / page_size));
  const current_page = Math.min(Math.max(page, 1), num_pages);
  const info = items((current_page - 1) * page_size, page_size);
  return data({ total, num_pages, current_page, page_size, info });
}
