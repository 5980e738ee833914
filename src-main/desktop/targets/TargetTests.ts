import { dirname } from 'node:path';
import type { CallInput } from '@contract/calls';
import { toFailureData } from '@contract/failure';
import type { ClusterDiscovery } from '@contract/targets/clusterDiscovery';
import type { KubeconfigRef, KubeconfigSummary } from '@contract/targets/kubernetes';
import type { Guarded } from '@contract/targets/savedTarget';
import type { TargetCheck } from '@contract/targets/target';
import { readKubeconfig } from '../../backends/kubernetes/kubeconfig';
import { hashJson } from '../../storage/hashes';
import type { TargetMethods } from './targetWorker';
import { WorkerHost } from '../workers/WorkerHost';
import { writeYaml } from './editYaml';
import { clustersOf, pluginsOf } from './programs';
import type { TargetFiles } from './TargetFiles';
import type { TargetSecrets } from './TargetSecrets';

type Place = { folder: string; approvedCommands: string[][] };

/** What the form asks of a system before its target is saved. No fault command runs here. */
export class TargetTests {
  /** The kubeconfig plugins that the user has allowed since the app started. */
  private readonly allowed = new Set<string>();

  constructor(
    private readonly files: TargetFiles,
    private readonly secrets: TargetSecrets,
  ) {}

  async check(draft: CallInput<'targets.test'>): Promise<Guarded<TargetCheck>> {
    const file = await this.files.parse(draft.id, writeYaml(draft.target));
    const { values, lacking } = await this.secrets.find(draft.id, file, draft.secrets);
    return this.guard(draft, clustersOf(file.target), async (worker, { approvedCommands }) => {
      const result = await worker.call('check', { file, secrets: values, approvedCommands });
      for (const check of result.checks) {
        // The section's own advice is for the command line, which reads variables.
        const { code, params } = check.failure ?? {};
        const reason = code === 'secret-missing' && lacking.get(String(params?.name));
        if (reason) check.failure = toFailureData(reason);
      }
      return result;
    });
  }

  contexts({ id, kubeconfig }: CallInput<'targets.contexts'>): Promise<KubeconfigSummary> {
    return readKubeconfig(kubeconfig, dirname(this.files.pathOf(id)));
  }

  namespaces(input: CallInput<'targets.namespaces'>): Promise<Guarded<string[] | null>> {
    const { id, consent, ...ref } = input;
    return this.guard(input, [ref], (worker, place) => worker.call('namespaces', { ref, place }));
  }

  discover(input: CallInput<'targets.discover'>): Promise<Guarded<ClusterDiscovery>> {
    const { id, consent, ...section } = input;
    return this.guard(input, [section], (worker, place) =>
      worker.call('discover', { section, place }),
    );
  }

  /** Each question has a worker of its own, which takes its secrets and connections with it. */
  private async guard<Value>(
    { id, consent }: { id: string | null; consent: string | null },
    clusters: KubeconfigRef[],
    ask: (worker: WorkerHost<TargetMethods>, place: Place) => Promise<Value>,
  ): Promise<Guarded<Value>> {
    const folder = dirname(this.files.pathOf(id));
    const plugins = await pluginsOf(clusters, folder);
    const digest = hashJson(plugins);
    if (digest === consent) this.allowed.add(digest);
    if (plugins.length > 0 && !this.allowed.has(digest))
      return { review: { folder, plugins, commands: [], digest, isChanged: false } };
    const worker = new WorkerHost<TargetMethods>('targetWorker');
    try {
      return { value: await ask(worker, { folder, approvedCommands: plugins }) };
    } finally {
      await worker.stop();
    }
  }
}
