import { hash } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { clusterOf, secretNames, type Target } from '@contract/targets/target';
import { systemClock, type Clock } from '@contract/time';
import { findHome, type Home } from '../../storage/home';
import type { Secrets } from '../http/api';
import { openCluster, type Cluster } from '../kubernetes';
import { loadCredentialsModule } from '../kubernetes/access';
import { readContext } from '../kubernetes/kubeconfig';
import { createProbeMonitor, faultsFolder, type ProbeMonitor } from '../safety';
import { connect } from './connections';
import { cachedInventory } from './inventory';
import { FAULT_KINDS, LOG_KINDS, METRIC_KINDS, TRACE_KINDS, type Kinds } from './kinds';
import type { FaultDriver, SectionContext } from '../parts';
import type { TargetFile } from './targetFile';
import { telemetryOf, type Sources, type Telemetry } from './telemetry';

export interface OpenTarget {
  /** From where the file lies, so it outlasts edits. It names the target's state on this machine. */
  id: string;
  target: Target;
  telemetry: Telemetry;
  /** Null for a target that is only read. */
  driver: FaultDriver | null;
  probes: ProbeMonitor;
  /** For a fault runner. */
  faultsFolder: string;
  cluster: Cluster | null;
  sources: Sources;
  context: SectionContext;
}

export interface TargetOptions extends Pick<SectionContext, 'approvedCommands'> {
  secrets: Secrets;
  now?: Clock;
  home?: Pick<Home, 'data'>;
  /** For a file that names none, in place of the kubeconfig's current one. */
  kubeContext?: string;
}

/** Undefined without a cluster, or if its kubeconfig cannot be read, which its first use will say. */
export async function kubeContextOf({ path, target }: TargetFile): Promise<string | undefined> {
  const section = clusterOf(target);
  return (await (section && readContext(section, dirname(path)).catch(() => undefined)))?.name;
}

export const targetId = (path: string): string =>
  hash('sha256', existsSync(path) ? realpathSync.native(path) : path).slice(0, 16);

function openSection<Section extends { kind: string }, Part>(
  kinds: Kinds<Section, Part>,
  section: Section | undefined,
  context: SectionContext,
): Part | undefined {
  return section && kinds[section.kind as Section['kind']](section, context);
}

/** Connects to nothing yet, so a source that is down does not keep the rest from being used. */
export function openTarget(
  { path, target, writtenAt }: TargetFile,
  { secrets, approvedCommands, now = systemClock, home = findHome(), kubeContext }: TargetOptions,
): OpenTarget {
  const folder = dirname(path);
  const clusterSection = clusterOf(target);
  const cluster = clusterSection
    ? openCluster(
        { ...clusterSection, context: clusterSection.context ?? kubeContext },
        { folder, approvedCommands },
      )
    : null;
  const context: SectionContext = {
    id: targetId(path),
    name: target.name,
    folder,
    writtenAt,
    faultsFolder: faultsFolder(home, target),
    secretNames: secretNames(target),
    approvedCommands,
    namespaces: clusterSection?.namespaces,
    now,
    connect: (connection) => connect(connection, { folder, secrets, cluster }),
    inventory: (onOutage) => inventory(onOutage),
  };
  const driver = openSection(FAULT_KINDS, target.faults, context) ?? null;
  const logs = openSection(LOG_KINDS, target.logs, context);
  const traces = openSection(TRACE_KINDS, target.traces, context);
  const metrics = openSection(METRIC_KINDS, target.metrics, context);
  const inventory = cachedInventory(
    {
      driver: driver?.inventory.bind(driver),
      // The cluster of Chaos Mesh would only repeat what its driver lists.
      cluster: target.kubernetes && cluster?.inventory.bind(cluster),
      sources: [traces, metrics, logs].flatMap((source) => source?.discover.bind(source) ?? []),
    },
    now,
  );
  const sources = { logs, traces, metrics };
  const telemetry = telemetryOf(sources, inventory, target.maxRows);
  const probes = createProbeMonitor(target.probes ?? [], {
    connect: (connection) => context.connect(connection),
    query: metrics?.query.bind(metrics),
    loadModules: cluster ? loadCredentialsModule : undefined,
    now,
  });
  return {
    id: context.id,
    target,
    telemetry,
    driver,
    probes,
    faultsFolder: context.faultsFolder,
    cluster,
    sources,
    context,
  };
}
