import type { LimitsInForce, RunnerStatus } from '@contract/evaluation/algorithms';
import type { Enforcement } from '@contract/evaluation/limits';
import { ALGORITHM_TYPES, type IndicatorDefinition } from '@contract/evaluation/scores';
import { SECOND } from '@contract/time';
import { DEFAULT_INTERPRETER } from '../../evaluation/runner/interpreter';
import { withDefaults } from '../../evaluation/runner/limits';
import { GIB, MIB } from '../../store/limits';
import { failureWire, rangeWire } from '../http/fields';
import type { Algorithm, Deployment } from './algorithms';
import { environmentOf } from './environments';

/** The platform writes this in Python's notation. */
export const indicatorFormat = ({ fields }: IndicatorDefinition): string =>
  `{${fields.map((field) => `'${field}': 'x'`).join(', ')}}`;

export const choiceWire = ({ id, name }: Algorithm): object => ({ id, algorithm_name: name });

const memoryText = (bytes: number): string =>
  bytes % GIB === 0 ? `${bytes / GIB}g` : `${bytes / MIB}m`;

const trainedWire = ({ model }: Algorithm): object | null =>
  model && {
    time: model.at / SECOND,
    range: rangeWire(model.range),
    dataset_name: model.datasetName,
  };

const versionWire = (one: Algorithm): object => ({
  version: one.version,
  package_hash: one.packageHash,
  import_time: one.importedAt === null ? null : one.importedAt / SECOND,
  parameters: one.parameters,
  trained: trainedWire(one),
});

function termsWire({ limits, environments }: Deployment): object {
  const { seconds, diskBytes, processes } = withDefaults(limits);
  return {
    time_limit: seconds,
    disk_bytes: diskBytes,
    process_limit: processes,
    build_environment: environments !== undefined,
  };
}

function environmentWire(deployment: Deployment, version: number): object | null {
  const environment = environmentOf(deployment, version);
  return environment && { key: environment.key, ...environment.lock };
}

interface DetailsContext {
  versions: Algorithm[];
  limits: LimitsInForce;
  enforcement: Enforcement;
  requirementsFile: string | null;
  isChecking: boolean;
  showPaths: boolean;
}

export function algorithmWire(
  algorithm: Algorithm,
  { versions, limits, enforcement, requirementsFile, isChecking, showPaths }: DetailsContext,
): object {
  const { deployment, lastDeployment: last } = algorithm;
  return {
    ...choiceWire(algorithm),
    algorithm_type: ALGORITHM_TYPES[algorithm.type].id,
    container_created: deployment !== null,
    container_id: deployment?.id ?? null,
    is_split: algorithm.isSplit,
    cpu_count: deployment && String(deployment.limits.cpus),
    mem_limit: deployment && memoryText(deployment.limits.memoryBytes),
    container_status: deployment && true,
    details: {
      built_in: algorithm.builtIn,
      blind: algorithm.blind,
      description: algorithm.description,
      signals: algorithm.signals,
      package_hash: algorithm.packageHash,
      trained: trainedWire(algorithm),
      versions: versions.map(versionWire),
      checking: isChecking,
      requirements_file: requirementsFile,
      last_deployment: last && {
        cpu_count: last.limits.cpus,
        memory_bytes: last.limits.memoryBytes,
        ...termsWire(last),
        interpreter:
          showPaths && last.interpreter !== DEFAULT_INTERPRETER ? last.interpreter : null,
      },
      deployment: deployment && {
        interpreter: showPaths ? deployment.interpreter : null,
        ...termsWire(deployment),
        limits,
        enforcement,
        environment: environmentWire(deployment, algorithm.version),
      },
    },
  };
}

export const runnerWire = ({ reason, pythonVersion, ...rest }: RunnerStatus): object => ({
  ...rest,
  reason: failureWire(reason),
  python_version: pythonVersion,
});
