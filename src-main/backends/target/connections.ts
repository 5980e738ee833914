// How a target's sections reach their APIs.
import { Failure } from '@contract/failure';
import type { Connection } from '@contract/targets/connection';
import { accessOf, credentialsOf } from '../http/access';
import type { Api, Secrets } from '../http/api';
import { createApi } from '../http/createApi';
import type { ClusterPart } from '../parts';

export interface ConnectContext {
  folder: string;
  secrets: Secrets;
  cluster: ClusterPart | null;
}

export function connect(connection: Connection, { folder, secrets, cluster }: ConnectContext): Api {
  const { service } = connection;
  if (!service || !cluster) return createApi(accessOf(connection, { folder, secrets }));
  return createApi(async () => {
    const own = credentialsOf(connection, secrets);
    // The API server takes this header for itself, and passes on the others.
    if (own.headers.authorization) throw new Failure('service-takes-no-auth');
    const access = await cluster.serviceAccess(service);
    return {
      ...access,
      headers: { ...own.headers, ...access.headers },
      secrets: [...own.secrets, ...access.secrets],
    };
  });
}
