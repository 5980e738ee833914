import { Callout, HTMLTable } from '@blueprintjs/core';
import { WILDCARD, type LogSearch } from '@contract/telemetry/logs';
import { Fragment, type JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { useCall } from '../../ui/bridge';
import { formatCount, formatShortShare } from '../../ui/formatting';
import { useSource } from '../../ui/source';
import { QueryView } from '../../ui/states';
import { useFormat } from '../../ui/useFormat';
import { useUrlParams } from '../../ui/useUrlParams';
import { Level } from './cells';

const COLUMNS = ['rows', 'share', 'level', 'pattern', 'pods', 'first', 'last'];

export function Patterns({ search }: { search: LogSearch }): JSX.Element {
  const { t } = useTranslation('logs');
  const format = useFormat();
  const [, changeParams] = useUrlParams();
  const input = { source: useSource().ref, filter: search.filter };
  const query = useCall('logs.patterns', input);
  // The date takes room from the patterns, so it shows only where it tells rows apart.
  const times = query.data?.patterns.flatMap(({ first, last }) => [first, last]) ?? [];
  const isOneDay = new Set(times.map((time) => format.time(time, 'yyyy-MM-dd'))).size === 1;
  const seenAt = isOneDay ? 'HH:mm:ss' : 'MM-dd HH:mm:ss';
  return (
    <QueryView query={query}>
      {({ patterns, total, unmined }) => (
        <>
          {unmined > 0 && (
            <Callout compact icon={null} intent="warning" role="note">
              {t('patterns.unmined', { rows: formatCount(unmined) })}
            </Callout>
          )}
          <div className="grow scroll">
            <HTMLTable
              compact
              className="log-table"
              data-one-day={isOneDay}
              aria-label={t('views.patterns')}
            >
              <thead>
                <tr>
                  {COLUMNS.map((column) => (
                    <th key={column} className={`log-column-${column}`}>
                      {t(`columns.${column}`)}
                    </th>
                  ))}
                </tr>
              </thead>
              <tbody>
                {patterns.map(({ pattern, count, level, pods, first, last }) => (
                  <tr key={pattern}>
                    <td className="numeric">{formatCount(count)}</td>
                    <td className="numeric muted">{formatShortShare(count / search.total)}</td>
                    <td>
                      <Level level={level} />
                    </td>
                    <td>
                      <button
                        type="button"
                        className="mono log-wrapped log-pattern"
                        title={t('patterns.open')}
                        onClick={() => changeParams({ template: pattern, view: null })}
                      >
                        {pattern === '' && t('patterns.blank')}
                        {pattern.split(WILDCARD).map((part, index) => (
                          <Fragment key={index}>
                            {index > 0 && <span className="log-wildcard">{WILDCARD}</span>}
                            {part}
                          </Fragment>
                        ))}
                      </button>
                    </td>
                    <td className="numeric">{formatCount(pods)}</td>
                    <td className="clip">{format.time(first, seenAt)}</td>
                    <td className="clip">{format.time(last, seenAt)}</td>
                  </tr>
                ))}
              </tbody>
            </HTMLTable>
          </div>
          <div className="log-results-foot muted">
            {total > patterns.length
              ? t('patterns.some', { shown: patterns.length, total: formatCount(total) })
              : t('patterns.all', { count: total })}
          </div>
        </>
      )}
    </QueryView>
  );
}
