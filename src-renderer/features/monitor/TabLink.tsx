import { noop } from '@tanstack/react-query';
import { memo, type JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { NavLink } from 'react-router-dom';
import { useSource } from '../../ui/source';
import { useRange } from '../../ui/useRange';
import { searchOf } from './savedView';
import type { MonitorTab } from './tabs';

interface TabLinkProps {
  tab: MonitorTab;
  /** As the user left them on that tab. */
  filters: string | undefined;
  /** The archive has grown past the range, so the tab is to choose its own. */
  isOutgrown: boolean;
}

export const TabLink = memo(function TabLink(props: TabLinkProps): JSX.Element {
  const { tab, filters, isOutgrown } = props;
  const { t } = useTranslation('monitor');
  const { ref: source, archive } = useSource();
  const { params, searchRange } = useRange();
  return (
    <NavLink
      to={{ pathname: tab.path, search: isOutgrown ? '' : searchOf(params, filters) }}
      // The tab shows a failure.
      onClick={() =>
        void (archive && !isOutgrown && tab.readAhead?.(source, searchRange).catch(noop))
      }
    >
      {t(`tabs.${tab.name}`)}
    </NavLink>
  );
});
