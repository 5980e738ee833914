import { Button, Callout } from '@blueprintjs/core';
import { describeLeftOut, describeTrivial } from '@contract/evaluation/dataChecks';
import { describeFailure } from '@contract/failure';
import type { RunDetails, TaskInfo } from '@contract/evaluation/tasks';
import { useQuery } from '@tanstack/react-query';
import { useState, type JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { useNavigate } from 'react-router-dom';
import { callQuery } from '../../ui/bridge';
import { PATHS } from '../../ui/links';
import { SimulatedTag } from '../../ui/SimulatedTag';
import { useSource } from '../../ui/source';
import { Empty, QueryView } from '../../ui/states';
import { useFormat } from '../../ui/useFormat';
import { useUrlParams } from '../../ui/useUrlParams';
import { wholeBetween } from '../../ui/wholeBetween';
import { CaseTable } from './CaseTable';
import { RunFacts } from './RunFacts';
import { SavePredictions } from './SavePredictions';
import { ScorePanel } from './ScorePanel';
import { isActive, mayChange } from './status';
import { StatusTag } from './StatusTag';
import { InterruptDialog } from './taskDialogs';
import { TaskLogPanel } from './TaskLogPanel';

// AIOpsArena starts one task a minute, and scores the result anew for each read.
const POLL_MS = { withStatus: 1000, without: 5000 };
const IGNORED_ROWS_NAMED = 5;

function Warnings({
  details: { failure, overlap, judgement },
}: {
  details: RunDetails;
}): JSX.Element {
  const { t } = useTranslation('evaluations');
  const format = useFormat();
  const ignored = judgement?.ignoredRows ?? [];
  const named = ignored
    .slice(0, IGNORED_ROWS_NAMED)
    .map((row) => t(`ignored.${row.reason}`, { ...row }));
  return (
    <>
      {failure && (
        <Callout compact intent="danger" role="alert">
          {describeFailure(failure, format.language)}
        </Callout>
      )}
      {overlap && (
        <Callout compact intent="warning">
          {t('overlap', { range: format.range(overlap) })}
        </Callout>
      )}
      {judgement?.trivial && (
        <Callout compact intent="warning">
          {t('trivial', { rule: describeTrivial(judgement.trivial, format.language) })}
        </Callout>
      )}
      {judgement?.leftOut && (
        <Callout compact intent="primary">
          {describeLeftOut(judgement.leftOut, format.language)}
        </Callout>
      )}
      {ignored.length > 0 && (
        <Callout compact intent="warning">
          {t('ignored.summary', { count: ignored.length })} {named.join('; ')}
          {ignored.length > named.length && '…'}
        </Callout>
      )}
    </>
  );
}

function Result({ info }: { info: TaskInfo }): JSX.Element {
  const { may } = useSource();
  const { details } = info;
  return (
    <div className="stack grow scroll task-result">
      {details && <Warnings details={details} />}
      <RunFacts info={info} />
      <ScorePanel info={info} />
      {details?.judgement && details.judgement.cases.length > 0 && (
        <CaseTable judgement={details.judgement} isLive={!details.dataset && may('dataMonitor')} />
      )}
      {details && <TaskLogPanel taskId={details.taskId} />}
    </div>
  );
}

/** The list of tasks leaves out the runs of records. */
function BackButton({ record }: Partial<Pick<RunDetails, 'record'>>): JSX.Element {
  const { t } = useTranslation('evaluations');
  const navigate = useNavigate();
  const to = record
    ? `${PATHS.rankings}?type=${record.typeId}&record=${record.id}`
    : PATHS.evaluations;
  return (
    <Button
      variant="minimal"
      icon="arrow-left"
      className="unbroken"
      text={t(record ? 'toRanking' : 'allTasks')}
      onClick={() => void navigate(to)}
    />
  );
}

function TaskResult({ id }: { id: number }): JSX.Element {
  const { t } = useTranslation('evaluations');
  const [isInterrupting, setInterrupting] = useState(false);
  const query = useQuery({
    ...callQuery('tasks.info', { id }),
    staleTime: 0,
    refetchInterval: ({ state: { data } }) =>
      data && mayChange(data) ? POLL_MS[data.details ? 'withStatus' : 'without'] : false,
  });
  const { name = t('app:screens.evaluation'), details } = query.data ?? {};
  return (
    <div className="page">
      <div className="row">
        <BackButton record={details?.record} />
        <h1 className="title clip">{name}</h1>
        {details && <StatusTag status={details.status} />}
        {details?.simulated && <SimulatedTag />}
        <span className="grow" />
        {details && <SavePredictions run={details} />}
        {details && isActive(details.status) && (
          <Button icon="stop" text={t('interrupt.submit')} onClick={() => setInterrupting(true)} />
        )}
      </div>
      <QueryView query={query}>{(info) => <Result info={info} />}</QueryView>
      {isInterrupting && details && (
        <InterruptDialog
          task={{ id, name, status: details.status }}
          onClose={() => setInterrupting(false)}
        />
      )}
    </div>
  );
}

export function EvaluationPage(): JSX.Element {
  const { t } = useTranslation('evaluations');
  const [params] = useUrlParams();
  const id = wholeBetween(params.get('id') ?? '', 0, Number.MAX_SAFE_INTEGER);
  if (id === null) return <Empty icon="th-list" title={t('noTask')} action={<BackButton />} />;
  return <TaskResult key={id} id={id} />;
}
