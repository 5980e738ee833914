import { isDeepStrictEqual } from 'node:util';
import { Failure } from '@contract/failure';
import type { ClusterService } from '@contract/targets/connection';
import { namespaceSchema, type KubeconfigRef } from '@contract/targets/kubernetes';
import { SECOND } from '@contract/time';
import type { Access } from '../http/api';
import type { credentialsFor } from './credentials';
import { commandOf, readContext } from './kubeconfig';

export interface Place {
  /** To which the kubeconfig's path is relative. */
  folder: string;
  /** The credential commands that the user has seen. Left out, any may run. */
  approvedCommands?: string[][];
}

/** Spares a plugin that states no expiry from running for every request. */
const REUSE_MILLIS = 5 * SECOND;

/** Loaded when first needed, since its library is large. */
export const loadCredentialsModule = async (): Promise<typeof credentialsFor> =>
  (await import('./credentials')).credentialsFor;

/** The kubeconfig is read once, so a change of its current context cannot redirect a fault. */
export function clusterAccess(ref: KubeconfigRef, place: Place): () => Promise<Access> {
  let credentials: (() => Promise<Access>) | undefined;
  let current: Promise<Access> | undefined;
  let staleAt = 0;

  async function load(): Promise<() => Promise<Access>> {
    const context = await readContext(ref, place.folder);
    const command = commandOf(context.user);
    const isApproved = place.approvedCommands?.some((one) => isDeepStrictEqual(one, command));
    if (context.user.exec && isApproved === false) {
      throw new Failure('kubeconfig-command-changed', { program: context.user.exec.command });
    }
    return (await loadCredentialsModule())(context);
  }

  async function renew(): Promise<Access> {
    staleAt = Infinity;
    try {
      credentials ??= await load();
      return await credentials();
    } finally {
      staleAt = performance.now() + REUSE_MILLIS;
    }
  }

  return () => {
    if (!current || performance.now() >= staleAt) current = renew();
    return current;
  };
}

/** How the API and its roles name a port of a Service. */
export const proxyName = ({ name, port, scheme }: ClusterService): string =>
  `${scheme === 'https' ? 'https:' : ''}${name}:${port}`;

export function throughServiceProxy(access: Access, service: ClusterService): Access {
  const { namespace, name, port, path = '' } = service;
  const below = path.replace(/^\/*/, '/');
  const proxy = `${access.baseUrl}/api/v1/namespaces/${namespace}/services/${proxyName(service)}/proxy`;
  const url = URL.parse(proxy + below);
  // Anything else would send the cluster's credentials to another part of its API.
  const isSound =
    [namespace, name, String(port)].every((part) => namespaceSchema.safeParse(part).success) &&
    !/%2e|%2f/i.test(below.replace(/\?.*/, '')) &&
    url?.href.startsWith(`${proxy}/`);
  if (!url || !isSound) {
    throw new Failure('cluster-bad-service', { service: `${namespace}/${name}:${port}${path}` });
  }
  return { ...access, baseUrl: url.href };
}
