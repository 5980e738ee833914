import { z } from 'zod';
import { parseDuration } from '../duration';
import { MAX_SEED } from '../seeds';
import { importOptionsSchema } from '../telemetry/archive';
import { SECOND } from '../time';
import { TIME_LIMIT } from './algorithms';
import { PROCESS_LIMIT } from './limits';
import { paramsSchema, paramValueSchema } from './parameters';
import { ALGORITHM_TYPE_KEYS } from './scores';
import { SIZE, SIZE_RULE } from './sizes';

export const STUDY_VERSION = 1;
export const MAX_STUDY_RUNS = 10_000;
export const MAX_CPUS = 1024;

const RULES = {
  size: SIZE_RULE,
  time: {
    en: 'must be a length from 1s to 168h, such as 30m',
    zh: '必须是 1s 到 168h 的时长，例如 30m',
  },
  path: { en: 'must be a path, or a map with a path', zh: '必须是路径，或含有 path 的映射' },
  paths: { en: 'must be a path, or a list of paths', zh: '必须是路径或路径列表' },
  sweep: { en: 'must name a parameter and its values', zh: '必须列出参数及其取值' },
};
export const STUDY_RULES_IN_CHINESE = Object.fromEntries(
  Object.values(RULES).map(({ en, zh }) => [en, zh]),
);

// A data set's name is its path unless it is given one.
const name = z.string().min(1).max(10_000);
const path = z.string().min(1);

const size = z.string(RULES.size.en).regex(SIZE, RULES.size.en);
const duration = z.string(RULES.time.en).refine((text) => {
  const seconds = (parseDuration(text) ?? 0) / SECOND;
  return seconds >= TIME_LIMIT.min && seconds <= TIME_LIMIT.max;
}, RULES.time.en);

/** For each run. */
export const studyLimitsSchema = z.strictObject({
  cpus: z.int().min(1).max(MAX_CPUS).optional(),
  memory: size.optional(),
  time: duration.optional(),
  disk: size.optional(),
  processes: z.int().min(PROCESS_LIMIT.min).max(PROCESS_LIMIT.max).optional(),
});

/** Several paths are read as one archive. */
const dataSchema = z.strictObject({
  name: name.optional(),
  path: z.union([path, z.array(path).min(1)], RULES.paths.en),
  ...importOptionsSchema.omit({ tables: true }).shape,
});

const datasetSchema = dataSchema.extend({
  train: z.union([path, dataSchema], RULES.path.en).optional(),
});

const algorithmSchema = z.strictObject({
  name: name.optional(),
  builtin: name.optional(),
  package: path.optional(),
  params: paramsSchema.optional(),
  sweep: z
    .record(z.string(), z.array(paramValueSchema).min(1))
    .refine((sweep) => Object.keys(sweep).length > 0, RULES.sweep.en)
    .optional(),
  /** Has `train()` and `test()` in place of `run()`. Read from the code when left out. */
  split: z.boolean().optional(),
  python: path.optional(),
  /** Patterns of files in the package's folder that are no part of it. */
  ignore: z.array(path).optional(),
  limits: studyLimitsSchema.optional(),
});

/** A study file, as docs/how-to/studies.md describes it. */
export const studySchema = z.strictObject({
  version: z.literal(STUDY_VERSION),
  name: name.optional(),
  type: z.enum(ALGORITHM_TYPE_KEYS),
  datasets: z.array(z.union([path, datasetSchema], RULES.path.en)).min(1),
  /** For the data sets that name no training data of their own. */
  train: z.union([path, dataSchema], RULES.path.en).optional(),
  algorithms: z.array(algorithmSchema).min(1),
  seeds: z.array(z.int().min(0).max(MAX_SEED)).min(1).optional(),
  limits: studyLimitsSchema.optional(),
});

export type StudyDocument = z.infer<typeof studySchema>;
export type StudyDataEntry = z.infer<typeof dataSchema>;
export type StudyAlgorithmEntry = z.infer<typeof algorithmSchema>;
export type StudyLimits = z.infer<typeof studyLimitsSchema>;
