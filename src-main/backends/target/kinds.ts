// What opens each kind of section. A factory does no I/O: its part connects when it is first used.
import type { Target } from '@contract/targets/target';
import { chaosMeshDriver } from '../chaos-mesh';
import { commandsDriver } from '../commands';
import { jaegerSource } from '../jaeger/source';
import { logFilesSource } from '../log-files';
import { lokiSource } from '../loki';
import { searchIndexSource } from '../opensearch';
import { prometheusSource } from '../prometheus/source';
import { tempoSource } from '../tempo/source';
import type { FaultDriver, LogSource, MetricSource, SectionContext, SpanSource } from '../parts';

export type Kinds<Section extends { kind: string }, Part> = {
  [Kind in Section['kind']]: (section: Section & { kind: Kind }, context: SectionContext) => Part;
};

export const METRIC_KINDS: Kinds<NonNullable<Target['metrics']>, MetricSource> = {
  prometheus: prometheusSource,
};

export const TRACE_KINDS: Kinds<NonNullable<Target['traces']>, SpanSource> = {
  jaeger: jaegerSource,
  tempo: tempoSource,
};

export const LOG_KINDS: Kinds<NonNullable<Target['logs']>, LogSource> = {
  opensearch: searchIndexSource,
  elasticsearch: searchIndexSource,
  loki: lokiSource,
  files: logFilesSource,
};

export const FAULT_KINDS: Kinds<NonNullable<Target['faults']>, FaultDriver> = {
  'chaos-mesh': (section, context) =>
    chaosMeshDriver(section, { ...context, target: context.name }),
  commands: (section, { folder, writtenAt, faultsFolder, secretNames }) =>
    commandsDriver(section, { folder, writtenAt, stateFolder: faultsFolder, secretNames }),
};
