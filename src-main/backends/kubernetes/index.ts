export type { Place } from './access';
export { listNamespaces, openCluster, type Cluster } from './cluster';
export { discoverCluster } from './discovery';
