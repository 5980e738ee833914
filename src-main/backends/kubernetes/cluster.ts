import type { KubeconfigRef, KubernetesSection } from '@contract/targets/kubernetes';
import { z } from 'zod';
import type { Api } from '../http/api';
import { createApi } from '../http/createApi';
import type { ClusterPart } from '../parts';
import { clusterAccess, throughServiceProxy, type Place } from './access';
import { checkPods, readInventory } from './inventory';
import { listAll } from './requests';

export interface Cluster extends ClusterPart {
  readonly api: Api;
  readonly namespaces: string[];
  /** The URL of its API server. */
  server(): Promise<string>;
}

/** Reads and runs nothing until it is used. */
export function openCluster(section: KubernetesSection, place: Place): Cluster {
  const access = clusterAccess(section, place);
  const api = createApi(access);
  const namespaces = [...new Set(section.namespaces)];
  return {
    api,
    namespaces,
    server: async () => (await access()).baseUrl,
    inventory: (signal) => readInventory(api, namespaces, signal),
    check: (signal) => checkPods(api, namespaces, signal),
    serviceAccess: async (service) => throughServiceProxy(await access(), service),
  };
}

/** Null if the account may not list them. */
export async function listNamespaces(
  ref: KubeconfigRef,
  place: Place,
  signal?: AbortSignal,
): Promise<string[] | null> {
  const namespaces = await listAll(
    createApi(clusterAccess(ref, place)),
    { path: '/api/v1/namespaces', query: { fieldSelector: 'status.phase=Active' }, signal },
    z.object({ metadata: z.object({ name: z.string() }) }),
  );
  return namespaces?.map(({ metadata }) => metadata.name) ?? null;
}
