import type { TaskRun } from '@contract/evaluation/tasks';
import { MAX_SEED } from '@contract/seeds';
import type { Millis, TimeRange } from '@contract/time';
import { parseWallTime } from '../../ui/formatting';
import { liveBounds } from '../../ui/range';
import { wholeBetween } from '../../ui/wholeBetween';

/** Members that the dialog does not show are absent. */
export interface RunForm {
  name?: string;
  /** Null while it is unreadable or not chosen. */
  data: { range: TimeRange | null } | { datasetId: number | null };
  start?: string;
  seed?: string;
}

/** Keys of the texts to show beside the fields. */
export type RunProblems = Partial<Record<'name' | 'range' | 'dataset' | 'start' | 'seed', string>>;

export function readRunForm(
  form: RunForm,
  now: Millis,
  zone: string,
): { run: TaskRun | null; problems: RunProblems } {
  const problems: RunProblems = {};
  let run: TaskRun | null = null;
  if (form.name?.trim() === '') problems.name = 'ui:required';

  if ('datasetId' in form.data) {
    if (form.data.datasetId === null) problems.dataset = 'ui:required';
    else run = { datasetId: form.data.datasetId };
  } else if (form.data.range) {
    const { range } = form.data;
    if (range.start < liveBounds(now).start || range.end > now) problems.range = 'run.outOfBounds';
    run = { range };
  }

  if (form.start !== undefined) {
    const start = parseWallTime(form.start, zone);
    if (start === null)
      problems.start = form.start.trim() ? 'ui:picker.invalid' : 'run.timeRequired';
    else if (start < now) problems.start = 'run.inThePast';
    else run &&= { ...run, start };
  }

  if (form.seed !== undefined) {
    const seed = wholeBetween(form.seed, 0, MAX_SEED);
    if (seed === null) problems.seed = 'run.badSeed';
    else run &&= { ...run, seed };
  }
  return { run: Object.keys(problems).length === 0 ? run : null, problems };
}
