import { Button, Callout, HTMLTable } from '@blueprintjs/core';
import { printScore, scoreTitle } from '@contract/evaluation/scoreColumns';
import type { RunRow } from '@contract/evaluation/studyCalls';
import type { StudySummary } from '@contract/evaluation/studySummary';
import { describeFailure } from '@contract/failure';
import { formatBytes, formatValue } from '@contract/numbers';
import { useState, type JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { useCall } from '../../ui/bridge';
import { CopyButton } from '../../ui/CopyButton';
import { IconButton } from '../../ui/IconButton';
import { SidePanel } from '../../ui/overlays';
import { QueryView } from '../../ui/states';
import { useFormat } from '../../ui/useFormat';
import { usePaged } from '../../ui/usePaged';
import { LogText, StatusTag } from '../evaluations';

function RunLog({ id, run }: { id: string; run: RunRow }): JSX.Element {
  const { t } = useTranslation('evaluations');
  const { language } = useFormat();
  const log = useCall('studies.log', { id, logPath: run.logPath });
  return (
    <div className="grow stack padded study-log">
      {run.failure && (
        <Callout compact intent="danger" role="alert">
          {describeFailure(run.failure, language)}
        </Callout>
      )}
      <QueryView query={log}>
        {({ text, isCut }) => (
          <>
            <div className="row">
              <span className="muted grow">{isCut && t('log.cut')}</span>
              {text && <CopyButton text={text} label={t('log.copy')} />}
            </div>
            <LogText label={t('log.title')} text={text || t('log.empty')} />
          </>
        )}
      </QueryView>
    </div>
  );
}

interface RunsPanelProps {
  id: string;
  runs: RunRow[];
  summary: StudySummary;
  /** Saves a run's predictions. */
  onSave: (logPath: string) => void;
}

export function RunsPanel({ id, runs, summary, onSave }: RunsPanelProps): JSX.Element {
  const { t } = useTranslation('studies');
  const { language } = useFormat();
  const [opened, setOpened] = useState<RunRow>();
  const failed = runs.filter(({ status }) => status === 'failed');
  const [shown, pager] = usePaged([...failed, ...runs.filter(({ status }) => status !== 'failed')]);
  const datasetOf = (run: RunRow): string =>
    summary.datasets.find(({ name }) => name === run.dataset)?.label ?? run.dataset;
  const nameOf = (run: RunRow): string =>
    t('runs.name', { label: run.label, dataset: datasetOf(run), seed: run.seed });

  return (
    <section className="panel padded stack" aria-label={t('runs.title')}>
      <div className="row">
        <h2 className="title">{t('runs.title')}</h2>
        <span className="muted">
          {t('runs.counts', {
            total: runs.length,
            failed: failed.length,
            reused: runs.filter(({ cached }) => cached).length,
          })}
        </span>
      </div>
      <HTMLTable compact striped className="data-table study-table">
        <thead>
          <tr>
            <th>{t('runs.algorithm')}</th>
            <th>{t('runs.dataset')}</th>
            <th className="numeric">{t('runs.seed')}</th>
            <th>{t('evaluations:status')}</th>
            <th className="numeric">{scoreTitle(summary.rankedBy, language)}</th>
            <th className="numeric">{t('runs.time')}</th>
            <th className="numeric">{t('runs.memory')}</th>
            <th>
              <span className="visually-hidden">{t('actions')}</span>
            </th>
          </tr>
        </thead>
        <tbody>
          {shown.map((run, index) => (
            <tr key={index}>
              <td className="study-text">{run.label}</td>
              <td className="study-text">{datasetOf(run)}</td>
              <td className="numeric unbroken">{run.seed}</td>
              <td>
                <StatusTag status={run.status} />
              </td>
              {run.failure ? (
                <td colSpan={3} className="study-failure">
                  <div className="clip">{describeFailure(run.failure, language)}</div>
                </td>
              ) : (
                [
                  run.score === null ? '–' : printScore(summary.rankedBy, run.score),
                  formatValue(run.seconds, 's'),
                  run.peakMemoryBytes === null ? '–' : formatBytes(run.peakMemoryBytes),
                ].map((text, column) => (
                  <td key={column} className="numeric unbroken">
                    {text}
                  </td>
                ))
              )}
              <td className="numeric unbroken">
                <Button
                  size="small"
                  variant="minimal"
                  text={t('runs.log')}
                  aria-label={t('runs.logOf', { name: nameOf(run) })}
                  onClick={() => setOpened(run)}
                />
                <IconButton
                  icon="download"
                  label={t('runs.predictions', { name: nameOf(run) })}
                  disabled={run.predictionsPath === null}
                  onClick={() => onSave(run.logPath)}
                />
              </td>
            </tr>
          ))}
        </tbody>
      </HTMLTable>
      {pager}
      {opened && (
        <SidePanel title={nameOf(opened)} width={720} onClose={() => setOpened(undefined)}>
          <RunLog id={id} run={opened} />
        </SidePanel>
      )}
    </section>
  );
}
