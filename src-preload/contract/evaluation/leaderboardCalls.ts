import { z } from 'zod';
import type { Choice } from './algorithms';
import type { Dataset, Overview, RecordDetail, Starter } from './leaderboard';
import { variantChoiceSchema } from './parameters';
import { COMPARISON_TABLES } from './scores';
import { TABLE_FORMATS } from './tables/table';
import { timeRangeSchema } from '../time';
import { takes } from '../call';

const name = z.string().max(1000);
const one = z.object({ id: z.int() });
const ofType = z.object({ typeId: z.int() });
const algorithmIds = z.array(z.int()).min(1);
/** By algorithm id. Needs the `versions` capability. */
const variants = z.record(z.string(), variantChoiceSchema).optional();
/** `mode` needs the `medals` capability. AIOpsArena has only its own formulas. */
const scored = ofType.extend({ mode: z.enum(['textbook', 'reference']) });
const record = scored.extend({ recordId: z.int() });

export const leaderboardCalls = {
  'rankings.overview': takes(scored).returns<Overview>(),
  /** Those that can be evaluated now. */
  'rankings.algorithms': takes(ofType).returns<Choice[]>(),
  'rankings.starter': takes(z.null()).returns<Starter>(),

  'records.detail': takes(record).returns<RecordDetail>(),
  'records.create': takes(
    ofType.extend({
      name,
      datasetId: z.int(),
      algorithmIds,
      variants,
      seed: z.int().min(0).optional(),
    }),
  ).returns(),
  'records.addAlgorithms': takes(z.object({ recordId: z.int(), algorithmIds, variants })).returns(),
  'records.reevaluate': takes(
    z.object({ recordId: z.int(), algorithmId: z.int(), taskId: z.int().optional() }),
  ).returns(),
  'records.delete': takes(one).returns(),
  /** Asks where to save. False when the user cancels the dialog. */
  'records.export': takes(
    record.extend({
      table: z.enum(COMPARISON_TABLES),
      format: z.enum(TABLE_FORMATS),
      indicators: z.array(name),
      allColumns: z.boolean().optional(),
    }),
  ).returns<boolean>(),

  'datasets.list': takes(z.null()).returns<Dataset[]>(),
  'datasets.freeze': takes(z.object({ name, range: timeRangeSchema })).returns(),
  /** Uploads an archive of the library as a job, and returns the data set's id. */
  'datasets.import': takes(z.object({ name, archiveId: z.string().max(200) })).returns<number>(),
  /** Asks where to save. False when the user cancels the dialog. */
  'datasets.download': takes(one).returns<boolean>(),
  'datasets.delete': takes(one).returns(),
  /** Returns once the data set is the open archive. */
  'datasets.open': takes(one).returns(),
};
