import type { Session } from '@contract/app/appState';
import type { Permission } from '@contract/accounts/capabilities';
import type { Screen } from '../ui/links';

export interface Destination {
  /** Its key under `screens` in the texts. */
  screen: Screen;
  permission?: Permission;
}

export const TOP_NAVIGATION: Destination[] = [
  { screen: 'home' },
  { screen: 'faultInjection', permission: 'faultInjection' },
  { screen: 'dataMonitor', permission: 'dataMonitor' },
  { screen: 'rankings', permission: 'rankings' },
  { screen: 'algorithms', permission: 'algorithmManagement' },
  { screen: 'templates', permission: 'algorithmTemplate' },
  { screen: 'evaluations', permission: 'evaluateData' },
  { screen: 'archives' },
  { screen: 'studies' },
];

export const ACCOUNT_NAVIGATION: Destination[] = [
  { screen: 'userCenter' },
  { screen: 'userManagement', permission: 'userManagement' },
];

/** Screens below the top level, which the command palette also offers. */
export const INNER_NAVIGATION: Destination[] = [
  ...(
    [
      'services',
      'topology',
      'faults',
      'logs',
      'metrics',
      'traces',
      'evidence',
      'notes',
      'audit',
    ] as const
  ).map((screen): Destination => ({ screen, permission: 'dataMonitor' })),
  { screen: 'campaigns', permission: 'faultInjection' },
  { screen: 'targets' },
];

/** An archive is the user's own file, so no server's authority hides its screens. */
export function isAllowed(
  permission: Permission | undefined,
  state: { session: Session | null; archive: unknown },
): boolean {
  if (!permission || (permission === 'dataMonitor' && state.archive)) return true;
  return state.session?.permissions?.includes(permission) ?? true;
}
