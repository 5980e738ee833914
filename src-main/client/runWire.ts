// What the lab adds to algorithms, tasks and data sets. AIOpsArena sends none of it.
import {
  DATASET_TYPES,
  RUN_LIMITS,
  type AlgorithmDetails,
  type PackageTerms,
  type RunnerStatus,
} from '@contract/evaluation/algorithms';
import { environmentLockSchema } from '@contract/evaluation/environments';
import { enforcementSchema } from '@contract/evaluation/limits';
import type { FailureData } from '@contract/failure';
import type { DatasetDetails, Starter } from '@contract/evaluation/leaderboard';
import { PARAMETER_TYPES, paramsSchema, paramValueSchema } from '@contract/evaluation/parameters';
import {
  ALGORITHM_TYPE_KEYS,
  JUDGEMENT_VERSION,
  type Judgement,
} from '@contract/evaluation/scores';
import type { RunDetails } from '@contract/evaluation/tasks';
import { isFailureCode } from '@contract/telemetry/gaps';
import { millisSchema, seconds } from '@contract/time';
import { z } from 'zod';
import { GIB } from '../store/limits';
import { taskStatus } from './algorithmWire';
import { unixTime } from './wire';

const textParams = z.record(z.string(), z.union([z.string(), z.number()]));
const bilingual = z.object({ en: z.string(), zh: z.string() });

/** A newer lab may have a code that we lack, and then its English message stands in. */
const failure = z
  .object({
    code: z.string(),
    params: textParams,
    message: z.string(),
  })
  .transform(({ code, params, message }): FailureData =>
    isFailureCode(code) ? { code, params } : { code: 'run-failed', params: { reason: message } },
  )
  .nullable();

const range = z.object({ start: unixTime, end: unixTime });
const limits = z.record(z.enum(RUN_LIMITS), z.boolean());
const enforcement = enforcementSchema.nullable().default(null);
const signals = z.array(z.enum(DATASET_TYPES));
const duration = z.number().transform(seconds);
const texts = z.array(z.string());

const byIndicator = <T>(value: z.ZodType<T>): z.ZodType<Record<string, Record<string, T>>> =>
  z.record(z.string(), z.record(z.string(), value));

const scoresByMode = z.record(
  z.enum(['textbook', 'reference']),
  byIndicator(z.number().nullable()),
);

const judgement: z.ZodType<Judgement> = z.object({
  version: z.literal(JUDGEMENT_VERSION),
  type: z.enum(ALGORITHM_TYPE_KEYS),
  blind: z.boolean(),
  selfReported: z.boolean(),
  level: z.enum(['pod', 'service']).nullable(),
  scores: scoresByMode,
  intervals: byIndicator(z.tuple([z.number(), z.number()])),
  cases: z.array(
    z.object({
      case: z.string(),
      fault: z.object({
        start: millisSchema,
        duration,
        service: z.string(),
        type: z.string(),
        pods: texts,
        name: z.string().optional(),
      }),
      truth: texts,
      answer: texts,
      rank: z.number().nullable(),
      hit: z.boolean(),
    }),
  ),
  ignoredRows: z.array(
    z.object({ row: z.number(), label: z.string(), reason: z.enum(['unknown', 'repeated']) }),
  ),
  leftOut: z
    .object({ seconds: duration, ofSeconds: duration, signals, faults: z.number() })
    .optional(),
  trivial: z.enum(['always', ...DATASET_TYPES]).optional(),
});

const description = bilingual.nullable();

const trained = z
  .object({ time: unixTime, range, dataset_name: z.string().nullable() })
  .transform((row) => ({ at: row.time, range: row.range, datasetName: row.dataset_name }))
  .nullable();

const parameter = z.object({
  name: z.string(),
  type: z.enum(PARAMETER_TYPES),
  default: paramValueSchema,
  min: z.number().nullable(),
  max: z.number().nullable(),
  choices: z.array(paramValueSchema).nullable(),
  description,
});

const version = z
  .object({
    version: z.number(),
    package_hash: z.string(),
    import_time: unixTime.nullable(),
    parameters: z.array(parameter),
    trained,
  })
  .transform(({ package_hash, import_time, ...rest }) => ({
    ...rest,
    packageHash: package_hash,
    importedAt: import_time,
  }));

const terms = z.object({
  interpreter: z.string().nullable(),
  time_limit: z.number(),
  disk_bytes: z.number().optional(),
  process_limit: z.number().optional(),
  build_environment: z.boolean().optional(),
});
const packageTerms = (row: z.infer<typeof terms>): PackageTerms => ({
  diskGigabytes: row.disk_bytes && row.disk_bytes / GIB,
  processes: row.process_limit,
  buildEnvironment: row.build_environment,
});

const deployment = terms
  .extend({
    limits,
    enforcement,
    environment: environmentLockSchema.extend({ key: z.string() }).nullable().default(null),
  })
  .transform((row) => ({
    ...packageTerms(row),
    interpreter: row.interpreter,
    timeLimit: seconds(row.time_limit),
    limits: row.limits,
    enforcement: row.enforcement,
    environment: row.environment,
  }));

const lastDeployment = terms
  .extend({ cpu_count: z.number(), memory_bytes: z.number() })
  .transform((row) => ({
    ...packageTerms(row),
    cpus: row.cpu_count,
    memoryGigabytes: Math.ceil(row.memory_bytes / GIB),
    timeLimit: seconds(row.time_limit),
    interpreter: row.interpreter ?? undefined,
  }));

/** The defaults stand in for what a lab of an earlier release leaves out. */
const variant = { version: z.number().nullable().default(null), params: paramsSchema.default({}) };

export const algorithmDetails = z
  .object({
    built_in: z.boolean(),
    blind: z.boolean(),
    description,
    signals,
    package_hash: z.string(),
    trained,
    versions: z.array(version).default([]),
    checking: z.boolean().default(false),
    last_deployment: lastDeployment.nullable().default(null),
    requirements_file: z.string().nullable().default(null),
    deployment: deployment.nullable(),
  })
  .transform(
    ({
      built_in,
      package_hash,
      checking,
      last_deployment,
      requirements_file,
      ...rest
    }): AlgorithmDetails => ({
      ...rest,
      isChecking: checking,
      requirementsFile: requirements_file,
      lastDeployment: last_deployment,
      builtIn: built_in,
      packageHash: package_hash,
    }),
  );

export const runnerStatus = z
  .object({
    confined: z.boolean(),
    reason: failure,
    consent: z.enum(['none', 'stored', 'flag']),
    limits,
    enforcement,
    python_version: z.string().nullable(),
    cpus: z.number(),
    slots: z.number(),
  })
  .transform(({ python_version, ...rest }): RunnerStatus => ({
    ...rest,
    pythonVersion: python_version,
  }));

export const taskDetails = z
  .object({ ...variant, algorithm_name: z.string(), training: z.boolean(), failure })
  .transform(({ algorithm_name, training, ...rest }) => ({
    ...rest,
    algorithmName: algorithm_name,
    isTraining: training,
  }));

export const runDetails = z
  .object({
    ...variant,
    label: z.string().optional(),
    task_id: z.number(),
    algorithm_name: z.string(),
    status: taskStatus,
    failure,
    training: z.boolean(),
    built_in: z.boolean(),
    blind: z.boolean(),
    simulated: z.boolean(),
    dataset: z.object({ id: z.number(), name: z.string() }).nullable(),
    record: z
      .object({ id: z.number(), algorithm_type: z.number() })
      .transform(({ id, algorithm_type }) => ({ id, typeId: algorithm_type }))
      .nullable()
      .default(null),
    overlap: range.nullable(),
    package_hash: z.string(),
    dataset_hash: z.string().nullable(),
    seed: z.number(),
    limits: limits.nullable(),
    enforcement,
    judgement: judgement.nullable(),
  })
  .transform(
    ({
      task_id,
      algorithm_name,
      training,
      built_in,
      package_hash,
      dataset_hash,
      ...rest
    }): RunDetails => ({
      ...rest,
      taskId: task_id,
      algorithmName: algorithm_name,
      isTraining: training,
      builtIn: built_in,
      packageHash: package_hash,
      datasetHash: dataset_hash,
    }),
  );

export const placings = z.record(
  z.string(),
  z.object({
    place: z.number(),
    medal: z.enum(['gold', 'silver', 'copper', 'strawberry']).nullable(),
  }),
);

const leak = z.object({
  kind: z.string(),
  type: z.enum(ALGORITHM_TYPE_KEYS),
  params: textParams,
  message: bilingual,
});
const baseline = z.object({ rule: z.string(), description: bilingual, scores: scoresByMode });

export const datasetDetails = z
  .object({
    origin: z.enum(['window', 'archive', 'starter']),
    range: range.nullable(),
    archive_id: z.string().nullable(),
    simulated: z.boolean(),
    failure,
    hash: z.string().nullable(),
    fault_count: z.number().nullable(),
    signals,
    full_rows: z.boolean().default(false),
    leaks: z.array(leak).default([]),
    baselines: z.partialRecord(z.enum(ALGORITHM_TYPE_KEYS), baseline.nullable()).default({}),
  })
  .transform(({ archive_id, fault_count, full_rows, ...rest }): DatasetDetails => ({
    ...rest,
    hasFullRows: full_rows,
    archiveId: archive_id,
    faultCount: fault_count,
  }));

export const starter = z
  .object({
    dataset_id: z.number(),
    records: z.array(z.object({ record_id: z.number(), algorithm_type: z.number() })),
  })
  .transform((row): Starter => ({
    datasetId: row.dataset_id,
    records: row.records.map((record) => ({ id: record.record_id, typeId: record.algorithm_type })),
  }));
