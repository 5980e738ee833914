import { Button, NonIdealState } from '@blueprintjs/core';
import type { JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { useRouteError, useSearchParams } from 'react-router-dom';
import { run } from '../ui/commands';
import { useFormat } from '../ui/useFormat';

/** A whole new page, since the state of this one cannot be trusted. */
function startAgain(path: string | null): void {
  if (path !== null) history.replaceState(null, '', `#${path}`);
  window.location.reload();
}

/** Stands in for a screen that threw, or, at its own address, for one whose process died. */
export function CrashScreen(): JSX.Element {
  const { t } = useTranslation(['app', 'ui']);
  const format = useFormat();
  const error = useRouteError();
  const [search] = useSearchParams();
  return (
    <NonIdealState className="state" icon="error" title={t('crash.title')}>
      <div role="alert">
        <p>{t('crash.hint')}</p>
        {Boolean(error) && <p>{format.failure(error)}</p>}
      </div>
      <div className="row">
        <Button
          intent="primary"
          icon="refresh"
          text={t('ui:retry')}
          onClick={() => startAgain(search.get('screen'))}
        />
        <Button icon="home" text={t('crash.home')} onClick={() => startAgain('/')} />
        <Button
          icon="document"
          text={t('crash.openLogs')}
          onClick={() => run('app.openLogs', null)}
        />
      </div>
    </NonIdealState>
  );
}
