import type { StopReport } from '@contract/faults/gameDay';
import type { KubeconfigRef, KubernetesSection } from '@contract/targets/kubernetes';
import { discoverCluster, listNamespaces, type Place } from '../../backends/kubernetes';
import { createFaultRunner, reportOf } from '../../backends/safety';
import { checkTarget, openTarget } from '../../backends/target';
import { parseTarget } from '../../backends/target/targetFile';
import type { Launched } from '../stores/targets';
import type { TargetLaunch } from '../session/targetLaunch';
import { serve } from '../workers/serve';

const methods = {
  check: ({ file, ...options }: TargetLaunch) => checkTarget(openTarget(file, options)),
  namespaces: ({ ref, place }: { ref: KubeconfigRef; place: Place }) => listNamespaces(ref, place),
  discover: ({ section, place }: { section: KubernetesSection; place: Place }) =>
    discoverCluster(section, place),
  async undoLeftovers({ text, path, approvedCommands }: Launched): Promise<StopReport> {
    const opened = openTarget(parseTarget(text, path), { secrets: {}, approvedCommands });
    const { driver, probes, faultsFolder: folder, context } = opened;
    if (!driver) return reportOf([]);
    const runner = createFaultRunner({
      driver,
      folder,
      probes,
      now: context.now,
      keepsLabels: true,
    });
    return reportOf(await runner.recover().finally(() => runner.close()));
  },
  close: () => undefined,
};
export type TargetMethods = typeof methods;

serve(methods);
