import { Button, HTMLSelect } from '@blueprintjs/core';
import type { Algorithm } from '@contract/evaluation/algorithms';
import { useState, type JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { useCall } from '../../ui/bridge';
import { run } from '../../ui/commands';
import { useSource } from '../../ui/source';
import { Empty, QueryView } from '../../ui/states';
import { useUrlParams } from '../../ui/useUrlParams';
import { useTypeOptions } from '../evaluations';
import { ActionDialog } from './ActionDialog';
import type { AlgorithmAction } from './actions';
import { AlgorithmCard, type AlgorithmProps } from './AlgorithmCard';
import { AlgorithmDrawer } from './AlgorithmDrawer';
import { ImportDialog } from './ImportDialog';
import { IndicatorTable } from './IndicatorTable';
import { RunnerNotice } from './RunnerNotice';
import { ExamplePackageDialog } from './ExamplePackageDialog';
import './algorithms.css';

const POLL_MS = 10_000;

/** The user's own come before the built-in ones. */
const byOrigin = (a: Algorithm, b: Algorithm): number =>
  Number(a.details?.builtIn ?? false) - Number(b.details?.builtIn ?? false);

export function AlgorithmsPage(): JSX.Element {
  const { t } = useTranslation('algorithms');
  const { can } = useSource();
  const [params, changeParams] = useUrlParams();
  const types = useTypeOptions();
  const query = useCall('algorithms.list', null, { staleTime: 0, refetchInterval: POLL_MS });
  const [dialog, setDialog] = useState<'import' | 'example'>();
  const [acting, setActing] = useState<{ action: AlgorithmAction; algorithm: Algorithm }>();
  const [shownId, setShownId] = useState<number>();

  const typeId = types.choices.find(({ id }) => String(id) === params.get('type'))?.id;
  const shown = query.data?.find(({ id }) => id === shownId);
  const propsOf = (algorithm: Algorithm): AlgorithmProps => ({
    algorithm,
    typeName: types.nameOf(algorithm.typeId),
    onAction: (action) => setActing({ action, algorithm }),
  });
  // What a closed dialog began may still go on, and its card then says so.
  const closing = (close: (nothing: undefined) => void) => (): void => {
    close(undefined);
    void query.refetch();
  };
  const cards = (all: Algorithm[]): JSX.Element => {
    const listed = all.filter((one) => typeId === undefined || one.typeId === typeId);
    if (listed.length === 0) {
      const title = t(all.length === 0 ? 'empty' : 'noneOfType');
      return <Empty icon="cube" title={title} hint={t('emptyHint')} />;
    }
    return (
      <div className="algorithm-cards">
        {listed.toSorted(byOrigin).map((algorithm) => (
          <AlgorithmCard
            key={algorithm.id}
            {...propsOf(algorithm)}
            onOpen={() => setShownId(algorithm.id)}
          />
        ))}
      </div>
    );
  };

  return (
    <div className="page">
      <div className="row">
        <h1 className="title">{t('title')}</h1>
        <HTMLSelect
          aria-label={t('filter')}
          value={typeId ?? ''}
          options={[
            { value: '', label: t('allTypes') },
            ...types.choices.map(({ id, name }) => ({ value: id, label: name })),
          ]}
          onChange={(event) => changeParams({ type: event.target.value || null })}
        />
        <span className="grow" />
        <Button
          icon="download"
          text={t('sample')}
          onClick={() => run('algorithms.download', { what: 'sample' })}
        />
        <Button icon="export" text={t('example.title')} onClick={() => setDialog('example')} />
        <Button
          intent="primary"
          icon="import"
          text={t('import.title')}
          onClick={() => setDialog('import')}
        />
      </div>
      {can('runner') && <RunnerNotice />}
      <div className="grow algorithm-columns">
        <div className="stack scroll">
          <QueryView query={query}>{cards}</QueryView>
        </div>
        <IndicatorTable />
      </div>
      {shown && <AlgorithmDrawer {...propsOf(shown)} onClose={() => setShownId(undefined)} />}
      {acting && <ActionDialog {...acting} onClose={closing(setActing)} />}
      {dialog === 'import' && (
        <ImportDialog known={query.data ?? []} onClose={closing(setDialog)} />
      )}
      {dialog === 'example' && <ExamplePackageDialog onClose={() => setDialog(undefined)} />}
    </div>
  );
}
