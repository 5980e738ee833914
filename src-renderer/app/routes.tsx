import type { Permission } from '@contract/accounts/capabilities';
import type { ComponentType } from 'react';
import type { RouteObject } from 'react-router-dom';
import { LoginPage, RegisterPage, ResetPasswordPage, UserCenterPage } from '../features/accounts';
import { ArchivesPage } from '../features/archives';
import { TargetsPage } from '../features/targets';
import { PATHS, type Screen } from '../ui/links';
import { Redirect } from '../ui/Redirect';
import { Loading } from '../ui/states';
import { CrashScreen } from './CrashScreen';
import { LoginLayout } from './LoginLayout';
import { FirstScreen, Guard } from './Guard';
import type { RouteHandle } from './header/Crumbs';
import { Root } from './Root';
import { Shell } from './Shell';

const route = (screen: Screen, rest: Omit<RouteObject, 'index'>): RouteObject => ({
  path: PATHS[screen],
  handle: { screen } satisfies RouteHandle,
  ...rest,
});

/** A screen whose code loads when it is first opened. */
const onDemand = (screen: Screen, load: () => Promise<ComponentType>): RouteObject =>
  route(screen, { lazy: { Component: load } });

const redirect = (from: string | null, to: string): RouteObject => ({
  ...(from === null ? { index: true } : { path: from }),
  element: <Redirect to={to} />,
});

const guarded = (
  needs: 'source' | 'server',
  permission: Permission | undefined,
  ...children: RouteObject[]
): RouteObject => ({
  element: <Guard needs={needs} permission={permission} />,
  children,
});

const monitorRoutes = route('dataMonitor', {
  children: [
    redirect(null, PATHS.faults),
    redirect('error', PATHS.faults),
    {
      lazy: { Component: async () => (await import('../features/monitor')).MonitorLayout },
      children: [
        onDemand('services', async () => (await import('../features/services')).ServicesPage),
        onDemand('topology', async () => (await import('../features/topology')).TopologyPage),
        onDemand('faults', async () => (await import('../features/calendar')).FaultCalendarPage),
        onDemand('logs', async () => (await import('../features/logs')).LogsPage),
        onDemand('metrics', async () => (await import('../features/metrics')).MetricsPage),
        onDemand('traces', async () => (await import('../features/traces')).TracesPage),
        onDemand('evidence', async () => (await import('../features/evidence')).EvidencePage),
        onDemand('notes', async () => (await import('../features/notes')).NotesPage),
      ],
    },
  ],
});

const shellRoutes: RouteObject[] = [
  guarded(
    'source',
    undefined,
    onDemand('home', async () => (await import('../features/home')).HomePage),
  ),
  guarded(
    'source',
    'dataMonitor',
    monitorRoutes,
    onDemand('audit', async () => (await import('../features/audit')).AuditPage),
  ),
  guarded(
    'server',
    'faultInjection',
    route('faultInjection', {
      children: [
        {
          index: true,
          lazy: { Component: async () => (await import('../features/injection')).InjectionPage },
        },
        onDemand('campaigns', async () => (await import('../features/campaigns')).CampaignsPage),
      ],
    }),
  ),
  guarded(
    'server',
    'rankings',
    onDemand('rankings', async () => (await import('../features/rankings')).RankingsPage),
  ),
  guarded(
    'server',
    'algorithmManagement',
    onDemand('algorithms', async () => (await import('../features/algorithms')).AlgorithmsPage),
  ),
  guarded(
    'server',
    'algorithmTemplate',
    onDemand('templates', async () => (await import('../features/templates')).TemplatesPage),
  ),
  guarded(
    'server',
    'evaluateData',
    route('evaluations', {
      children: [
        {
          index: true,
          lazy: {
            Component: async () => (await import('../features/evaluations')).EvaluationsPage,
          },
        },
        onDemand(
          'evaluation',
          async () => (await import('../features/evaluations')).EvaluationPage,
        ),
      ],
    }),
  ),
  guarded(
    'server',
    'userManagement',
    route('userManagement', {
      children: [
        redirect(null, PATHS.users),
        onDemand('users', async () => (await import('../features/users')).UsersPage),
        onDemand('roles', async () => (await import('../features/users')).RolesPage),
      ],
    }),
  ),
  guarded('server', undefined, route('userCenter', { Component: UserCenterPage })),
  route('archives', { Component: ArchivesPage }),
  onDemand('studies', async () => (await import('../features/studies')).StudiesPage),
  route('targets', { Component: TargetsPage }),
];

export const routes: RouteObject[] = [
  {
    Component: Root,
    ErrorBoundary: CrashScreen,
    HydrateFallback: Loading,
    children: [
      { index: true, Component: FirstScreen },
      { path: '/crashed', Component: CrashScreen },
      {
        Component: LoginLayout,
        children: [
          route('login', { Component: LoginPage }),
          route('register', { Component: RegisterPage }),
          route('resetPassword', { Component: ResetPasswordPage }),
        ],
      },
      { Component: Shell, children: [{ ErrorBoundary: CrashScreen, children: shellRoutes }] },
      redirect('*', '/'),
    ],
  },
];
