import { Button } from '@blueprintjs/core';
import type { Permission } from '@contract/accounts/capabilities';
import type { JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { Outlet, useLocation } from 'react-router-dom';
import { ImportGate } from '../features/archives';
import { useAppState } from '../ui/appState';
import { run } from '../ui/commands';
import { PATHS } from '../ui/links';
import { Redirect } from '../ui/Redirect';
import { useLiveSource, useOptionalSource } from '../ui/source';
import { Empty } from '../ui/states';
import { firstPath } from './firstPath';
import { isAllowed } from './navigation';

interface GuardProps {
  /** A `source` is a server or an archive. */
  needs: 'source' | 'server';
  permission?: Permission;
}

export function Guard({ needs, permission }: GuardProps): JSX.Element {
  const { t } = useTranslation('app');
  const state = useAppState();
  const live = useLiveSource();
  const active = useOptionalSource();
  const { pathname, search } = useLocation();
  const source = needs === 'server' ? live : active;

  if (!source) {
    const redirect = new URLSearchParams({ redirect: pathname + search });
    return <Redirect to={`${PATHS.login}?${redirect.toString()}`} />;
  }
  if (!isAllowed(permission, state))
    return <Empty icon="lock" title={t('guard.denied')} hint={t('guard.deniedHint')} />;
  // The header names the archive, so nothing may act on the server behind it.
  if (needs === 'server' && state.archive) {
    return (
      <Empty
        icon="archive"
        title={t('guard.archiveOpen')}
        hint={t('guard.archiveOpenHint')}
        action={
          <Button
            intent="primary"
            text={t('source.switchTo', { name: source.name })}
            onClick={() => run('archives.close', null)}
          />
        }
      />
    );
  }
  return (
    <ImportGate>
      <Outlet key={`${source.ref.kind}:${source.ref.id}`} />
    </ImportGate>
  );
}

export function FirstScreen(): JSX.Element {
  return <Redirect to={firstPath(useAppState())} />;
}
