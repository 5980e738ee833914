import type { ComparedValue, Differences } from '@contract/telemetry/differences';
import type { UseQueryResult } from '@tanstack/react-query';
import type { JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { formatCount, formatWholeShare } from '../../ui/formatting';
import { IconButton } from '../../ui/IconButton';
import { QueryView } from '../../ui/states';
import type { Choice } from './choice';
import './differences.css';

interface DifferenceListProps {
  query: UseQueryResult<Differences>;
  unit: 'requests' | 'traces' | 'logs';
  onFilter: (choice: Choice) => void;
  canExclude?: (value: ComparedValue) => boolean;
}

function ValueRow(
  props: Omit<DifferenceListProps, 'query' | 'unit'> & { field: string; value: ComparedValue },
): JSX.Element {
  const { field, value, onFilter, canExclude = () => true } = props;
  const { t } = useTranslation('differences');
  const sign = value.relation.replace('>=', '≥');
  const words = {
    term: `${field} ${sign} ${value.value}`,
    selected: formatWholeShare(value.selected),
    rest: formatWholeShare(value.rest),
  };
  const label = t(value.isElsewhere ? 'searchFor' : 'filterBy', words);
  return (
    <li className="difference-value">
      <button
        type="button"
        className="plain-button"
        title={label}
        onClick={() => onFilter({ ...value, field, isExcluded: false })}
      >
        <span className="clip clip-start mono">
          <bdi>{sign === '=' ? value.value : `${sign} ${value.value}`}</bdi>
        </span>
        <span className="difference-bars">
          <span data-side="selected" style={{ width: `${value.selected * 100}%` }} />
          <span data-side="rest" style={{ width: `${value.rest * 100}%` }} />
        </span>
        <span className="numeric">{words.selected}</span>
        <span className="numeric muted">{words.rest}</span>
      </button>
      {canExclude(value) && (
        <IconButton
          icon="filter-remove"
          label={t('exclude', words)}
          onClick={() => onFilter({ ...value, field, isExcluded: true })}
        />
      )}
    </li>
  );
}

/** The fields that set a selection apart, each value with its share of the selection and of the rest. */
export function DifferenceList({ query, unit, ...actions }: DifferenceListProps): JSX.Element {
  const { t } = useTranslation('differences');
  const view = ({ selected, rest, fields, isClipped }: Differences): JSX.Element => {
    const isSampled = selected.read < selected.total || rest.read < rest.total;
    const verdict = selected.total === 0 ? 'noSelected' : rest.total === 0 ? 'noRest' : 'nothing';
    return (
      <>
        <div className="row difference-legend">
          <span className="swatch" data-side="selected" />
          {t(`selected.${unit}`, { total: formatCount(selected.total) })}
          <span className="swatch" data-side="rest" />
          {t('rest', { total: formatCount(rest.total) })}
        </div>
        <div className="grow scroll">
          {fields.length === 0 && <p className="muted">{t(verdict)}</p>}
          {fields.map(({ field, values }) => (
            <div key={field} role="group" aria-label={field} className="difference-field">
              <strong className="clip" title={field}>
                {field}
              </strong>
              <ul>
                {values.map((value) => (
                  <ValueRow
                    key={value.relation + value.value}
                    field={field}
                    value={value}
                    {...actions}
                  />
                ))}
              </ul>
            </div>
          ))}
        </div>
        {(isSampled || isClipped) && (
          <div className="muted difference-note">
            {isSampled &&
              t('sampled', {
                selected: formatCount(selected.read),
                rest: formatCount(rest.read),
              })}{' '}
            {isClipped && t('clipped')}
          </div>
        )}
      </>
    );
  };
  return (
    <section className="differences stack grow" aria-label={t('results')}>
      <QueryView query={query}>{view}</QueryView>
    </section>
  );
}
