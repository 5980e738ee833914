import { Tab, Tabs } from '@blueprintjs/core';
import { isUntimed } from '@contract/telemetry/archive';
import type { JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { useSource } from '../../ui/source';
import { useUrlParams } from '../../ui/useUrlParams';
import { CountTab } from './CountTab';
import { QueryTab } from './QueryTab';
import './logs.css';
import './facets.css';
import './rows.css';
import './tables.css';
import './patterns.css';
import './detail.css';

export function LogsPage(): JSX.Element {
  const { t } = useTranslation('logs');
  const [params, changeParams] = useUrlParams();
  const hasTimes = !isUntimed(useSource().archive);
  return (
    <div className="page logs-page">
      <Tabs
        id="logs"
        animate={false}
        renderActiveTabPanelOnly
        selectedTabId={hasTimes && params.get('tab') === 'count' ? 'count' : 'query'}
        onChange={(tab) => changeParams({ tab: tab === 'count' ? tab : null, follow: null })}
      >
        <Tab id="query" title={t('tabs.query')} panel={<QueryTab />} />
        {hasTimes && <Tab id="count" title={t('tabs.count')} panel={<CountTab />} />}
      </Tabs>
    </div>
  );
}
