import { Button, SegmentedControl, Tag } from '@blueprintjs/core';
import { isUntimed } from '@contract/telemetry/archive';
import type { LogSearch } from '@contract/telemetry/logs';
import type { JSX, ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { useSource } from '../../ui/source';
import { Empty } from '../../ui/states';
import { useUrlParams } from '../../ui/useUrlParams';
import { PagedRows } from './PagedRows';
import { hasFilters, listFromParams, NO_FILTERS, VIEWS } from './params';
import { Patterns } from './Patterns';
import { ScrollingRows } from './ScrollingRows';
import { TextSearchHints } from './TextSearchHints';
import { useFields } from './useFields';
import type { Follow } from './useFollow';

/** A filter that has no control of its own on this screen. */
function FilterTag({ param }: { param: 'service' | 'pattern' | 'template' }): ReactNode {
  const { t } = useTranslation('logs');
  const [params, changeParams] = useUrlParams();
  const value = params.get(param);
  if (value === null) return null;
  return (
    <Button
      size="small"
      variant="outlined"
      endIcon="small-cross"
      ellipsizeText
      className="log-filter-tag"
      title={t('filters.remove')}
      text={t(param === 'service' ? 'filters.service' : 'filters.pattern', { value })}
      onClick={() => changeParams({ [param]: null })}
    />
  );
}

interface ResultsProps {
  search: LogSearch;
  follow: Follow;
  onOpen: (position: number) => void;
}

export function Results({ search, follow, onOpen }: ResultsProps): JSX.Element {
  const { t } = useTranslation('logs');
  const [params, changeParams] = useUrlParams();
  const { view, newestFirst } = listFromParams(params);
  const isFiltered = hasFilters(params);
  const isFolded = params.has('fold');
  const columns = useFields().cols;
  const { archive } = useSource();
  const texts = isUntimed(archive) ? 'untimed.' : '';
  const emptyHint = isFiltered ? `${texts}empty.filtered` : 'empty.range';
  // Rows would shift under someone who has left the newest ones to read.
  const list = { search, newestFirst, columns, onOpen, onLeaveStart: follow.stop };

  return (
    <div className="panel grow log-results">
      <div className="row log-results-bar">
        <SegmentedControl
          size="small"
          aria-label={t('views.label')}
          value={view}
          options={VIEWS.map((value) => ({ value, label: t(`views.${value}`) }))}
          onValueChange={(value) => changeParams({ view: value })}
        />
        <FilterTag param="service" />
        <FilterTag param="pattern" />
        <FilterTag param="template" />
        {isFiltered && (
          <Button
            size="small"
            variant="minimal"
            text={t('filters.clear')}
            onClick={() => changeParams(NO_FILTERS)}
          />
        )}
        <span className="grow" />
        {follow.isOn && (
          <Tag minimal intent="success" icon="pulse">
            {t('follow.on')}
          </Tag>
        )}
        <Button
          size="small"
          variant="minimal"
          icon="collapse-all"
          text={t('fold.button')}
          title={t('fold.about')}
          active={isFolded}
          aria-pressed={isFolded}
          onClick={() => changeParams({ fold: isFolded ? null : 1 })}
        />
        {view !== 'patterns' && (
          <Button
            size="small"
            variant="minimal"
            icon={newestFirst ? 'sort-desc' : 'sort-asc'}
            text={t(`${texts}order.${newestFirst ? 'newest' : 'oldest'}`)}
            onClick={() => changeParams({ order: newestFirst ? null : 'newest', follow: null })}
          />
        )}
      </div>
      <TextSearchHints search={search} />
      {search.total === 0 ? (
        <Empty
          title={t('empty.title')}
          hint={t(archive?.summary.logs.kept === 0 ? 'empty.archive' : emptyHint)}
        />
      ) : view === 'patterns' ? (
        <Patterns search={search} />
      ) : view === 'pages' ? (
        <PagedRows {...list} />
      ) : (
        <ScrollingRows {...list} />
      )}
    </div>
  );
}
