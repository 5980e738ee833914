import { Button, HTMLTable } from '@blueprintjs/core';
import type { Dataset } from '@contract/evaluation/leaderboard';
import { useState, type JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { run } from '../../ui/commands';
import { ConfirmDialog } from '../../ui/ConfirmDialog';
import { IconButton } from '../../ui/IconButton';
import { SimulatedTag } from '../../ui/SimulatedTag';
import { useSource } from '../../ui/source';
import { Empty, QueryView } from '../../ui/states';
import { StatusTag } from '../evaluations';
import { DatasetChecks } from './DatasetChecks';
import { RANKING_READS, useDatasets } from './reads';
import { useAboutDataset } from './useAboutDataset';

export function DatasetList({ onEvaluate }: { onEvaluate: (id: number) => void }): JSX.Element {
  const { t } = useTranslation('rankings');
  const { can, may } = useSource();
  const about = useAboutDataset();
  const [deleting, setDeleting] = useState<Dataset>();
  const mayChange = may('evaluateData');

  const row = (dataset: Dataset): JSX.Element => {
    const { id, name, status, details } = dataset;
    return (
      <tr key={id}>
        <td>
          {name} {details?.simulated && <SimulatedTag />}
          <div className="muted">{about(dataset)}</div>
          <DatasetChecks dataset={dataset} />
        </td>
        <td className="rank-fixed">
          <StatusTag status={status} />
        </td>
        <td className="rank-actions">
          {mayChange && (
            <Button
              size="small"
              variant="minimal"
              text={t('dataset.evaluate')}
              aria-label={t('dataset.evaluateNamed', { name })}
              disabled={status !== 'finished'}
              onClick={() => onEvaluate(id)}
            />
          )}
          {mayChange && can('stored-datasets') && (
            <IconButton
              icon="download"
              label={t('dataset.download', { name })}
              disabled={status !== 'finished'}
              onClick={() => run('datasets.download', { id })}
            />
          )}
          {mayChange && can('leaderboard-delete') && (
            <IconButton
              icon="trash"
              label={t('dataset.delete', { name })}
              onClick={() => setDeleting(dataset)}
            />
          )}
        </td>
      </tr>
    );
  };

  return (
    <section className="panel padded stack" aria-label={t('dataset.all')}>
      <h2 className="title">{t('dataset.all')}</h2>
      <QueryView query={useDatasets()}>
        {(datasets) =>
          datasets.length === 0 ? (
            <Empty
              icon="database"
              title={t('dataset.empty')}
              hint={t(can('stored-datasets') ? 'dataset.hintWithArchives' : 'dataset.hint')}
            />
          ) : (
            <div className="scroll" tabIndex={0}>
              <HTMLTable compact striped className="data-table rank-table">
                <tbody>{datasets.toReversed().map(row)}</tbody>
              </HTMLTable>
            </div>
          )
        }
      </QueryView>
      {deleting && (
        <ConfirmDialog
          call="datasets.delete"
          input={{ id: deleting.id }}
          reloads={RANKING_READS}
          title={t('dataset.delete', { name: deleting.name })}
          submitText={t('ui:delete')}
          doneText={t('evaluations:delete.done')}
          onClose={() => setDeleting(undefined)}
        >
          <p>{t('dataset.deleteHint')}</p>
        </ConfirmDialog>
      )}
    </section>
  );
}
