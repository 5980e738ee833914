import { Checkbox } from '@blueprintjs/core';
import type { Facet, LogFilter, LogSearch } from '@contract/telemetry/logs';
import { Fragment, memo, type JSX, type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { formatCount } from '../../ui/formatting';
import { useUrlParams, type ChangeParams } from '../../ui/useUrlParams';
import { Level } from './cells';
import { FieldFacet } from './FieldFacet';
import { useFields } from './useFields';

interface ChoiceProps {
  param: 'level' | 'pod';
  /** All that the box stands for. */
  facets: Facet[];
  chosen: string[];
  onChange: ChangeParams;
  className?: string;
  children: ReactNode;
}

function Choice(props: ChoiceProps): JSX.Element {
  const { param, facets, chosen, onChange, className, children } = props;
  const values = facets.map(({ value }) => value);
  const others = chosen.filter((value) => !values.includes(value));
  const isAll = values.every((value) => chosen.includes(value));
  return (
    <Checkbox
      className={className}
      checked={isAll}
      indeterminate={!isAll && others.length < chosen.length}
      onChange={() => onChange({ [param]: isAll ? others : [...others, ...values] })}
    >
      <span className="grow clip">{children}</span>{' '}
      <span className="muted">
        {formatCount(facets.reduce((sum, { count }) => sum + count, 0))}
      </span>
    </Checkbox>
  );
}

/** A choice without rows stays listed, or it could not be taken back. */
const unmatched = <Value extends string>(chosen: Value[], facets: Facet[]): Facet<Value>[] =>
  chosen
    .filter((value) => !facets.some((facet) => facet.value === value))
    .map((value) => ({ value, count: 0 }));

interface PodsProps extends Pick<ChoiceProps, 'chosen' | 'onChange'> {
  search: LogSearch;
}

/** There may be a thousand, and every change of the address would draw them again. */
const Pods = memo(
  PodChoices,
  (before, now) =>
    before.search === now.search && JSON.stringify(before.chosen) === JSON.stringify(now.chosen),
);

function PodChoices({ search, chosen, onChange }: PodsProps): ReactNode {
  const choice = (name: string, facets: Facet[], className?: string): JSX.Element => (
    <Choice
      key={name}
      param="pod"
      facets={facets}
      chosen={chosen}
      onChange={onChange}
      className={className}
    >
      <span title={name}>{name || '–'}</span>
    </Choice>
  );
  const groups = [...Map.groupBy(search.pods, ({ service }) => service)].sort(([a], [b]) =>
    a.localeCompare(b),
  );
  return (
    <>
      {unmatched(chosen, search.pods).map((pod) => choice(pod.value, [pod]))}
      {groups.map(([service, pods]) => {
        const isGroup = service !== '' && pods.some(({ value }) => value !== service);
        return (
          <Fragment key={service}>
            {isGroup && choice(service, pods, 'log-service')}
            {pods.map((pod) => choice(pod.value, [pod], isGroup ? 'log-pod' : undefined))}
          </Fragment>
        );
      })}
    </>
  );
}

export function Facets({ search, chosen }: { search: LogSearch; chosen: LogFilter }): JSX.Element {
  const { t } = useTranslation('logs');
  const [, changeParams] = useUrlParams();
  return (
    <div className="panel scroll log-facets">
      <fieldset>
        <legend>{t('columns.level')}</legend>
        {[...unmatched(chosen.levels, search.levels), ...search.levels].map((facet) => (
          <Choice
            key={facet.value}
            param="level"
            facets={[facet]}
            chosen={chosen.levels}
            onChange={changeParams}
          >
            <Level level={facet.value} />
          </Choice>
        ))}
      </fieldset>
      {useFields().facets.map((field) => (
        <FieldFacet key={field} field={field} filter={search.filter} />
      ))}
      <fieldset>
        <legend>{t('columns.servicesAndPods')}</legend>
        <Pods search={search} chosen={chosen.pods} onChange={changeParams} />
      </fieldset>
    </div>
  );
}
