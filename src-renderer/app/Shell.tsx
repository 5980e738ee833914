import { Callout } from '@blueprintjs/core';
import { useEffect, useReducer, type JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { NavLink, Outlet, useLocation } from 'react-router-dom';
import { JobTray } from '../features/jobs';
import { useAppState } from '../ui/appState';
import { invoke, queryClient, useAppEvents } from '../ui/bridge';
import { run } from '../ui/commands';
import { PageStart } from '../ui/focus';
import { IconButton } from '../ui/IconButton';
import { PATHS } from '../ui/links';
import { Logo } from '../ui/Logo';
import { AccountMenu } from './header/AccountMenu';
import { Crumbs } from './header/Crumbs';
import { DisplayMenu } from './header/DisplayMenu';
import { LanguageToggle } from './header/LanguageToggle';
import { SourceMenu } from './header/SourceMenu';
import { isAllowed, TOP_NAVIGATION } from './navigation';

/**
 * The next start opens the same tab of the data monitor, or else Home. As a hook, this would draw
 * the header again at every change of the address.
 */
function SaveScreen(): null {
  const { pathname } = useLocation();
  const isTab = pathname.startsWith(`${PATHS.dataMonitor}/`);
  const path = Object.values(PATHS).find((one) => isTab && one === pathname) ?? '/';
  useEffect(() => run('app.saveScreen', { path }), [path]);
  return null;
}

export function Shell(): JSX.Element {
  const { t } = useTranslation('app');
  const state = useAppState();
  const [generation, remount] = useReducer((count: number) => count + 1, 0);
  const reload = async (): Promise<void> => {
    await Promise.all([invoke('live.refresh', null), invoke('session.refresh', null)]);
    void queryClient.resetQueries();
    remount();
  };
  useAppEvents((event) => {
    if (event.type === 'menu' && event.command === 'reload') void reload();
  });

  return (
    <>
      <header className="shell-header">
        <div className="shell-top">
          <Logo size={24} />
          <nav className="tab-links" aria-label={t('navigation')}>
            {TOP_NAVIGATION.filter(({ permission }) => isAllowed(permission, state)).map(
              ({ screen }) => (
                <NavLink key={screen} to={PATHS[screen]}>
                  {t(`screens.${screen}`)}
                </NavLink>
              ),
            )}
          </nav>
          <span className="grow" />
          <JobTray />
          <LanguageToggle />
          <AccountMenu />
        </div>
        <div className="shell-context">
          <Crumbs />
          <IconButton icon="reset" label={t('reload')} onClick={() => void reload()} />
          <span className="grow" />
          <SourceMenu />
          <DisplayMenu />
        </div>
      </header>
      {state.session?.tokenKeptIn === 'memory' && !state.archive && (
        <Callout intent="warning" compact className="shell-notice" role="status">
          {t('noKeychain')}
        </Callout>
      )}
      <SaveScreen />
      <PageStart />
      <main key={generation} className="shell-page">
        <Outlet />
      </main>
    </>
  );
}
