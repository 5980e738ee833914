import type { JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { Link, useMatches } from 'react-router-dom';
import { PATHS, type Screen } from '../../ui/links';

/** What a route tells the breadcrumbs. */
export interface RouteHandle {
  screen: Screen;
}

export function Crumbs(): JSX.Element {
  const { t } = useTranslation('app');
  const matched = useMatches().flatMap(
    ({ handle }) => (handle as RouteHandle | undefined)?.screen ?? [],
  );
  const screens = [...new Set(['home' as const, ...matched])];
  return (
    <nav aria-label={t('breadcrumbs')}>
      <ol className="crumbs">
        {screens.map((screen, index) => (
          <li key={screen}>
            {index < screens.length - 1 ? (
              <Link to={PATHS[screen]}>{t(`screens.${screen}`)}</Link>
            ) : (
              <h1 aria-current="page">{t(`screens.${screen}`)}</h1>
            )}
          </li>
        ))}
      </ol>
    </nav>
  );
}
