import {
  Button,
  Callout,
  NonIdealState,
  NonIdealStateIconSize,
  Spinner,
  type IconName,
} from '@blueprintjs/core';
import { describeFailure, hasCode, toFailureData } from '@contract/failure';
import type { UseQueryResult } from '@tanstack/react-query';
import type { JSX, ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { useAppState } from './appState';
import { run } from './commands';
import { useFormat } from './useFormat';

export function Loading(): JSX.Element {
  const { t } = useTranslation('ui');
  return <NonIdealState className="state" icon={<Spinner size={28} aria-label={t('loading')} />} />;
}

interface EmptyProps {
  title: string;
  /** The next step. */
  hint?: string;
  icon?: IconName;
  action?: JSX.Element;
}

export function Empty({ title, hint, icon = 'search', action }: EmptyProps): JSX.Element {
  return (
    <NonIdealState
      className="state"
      icon={icon}
      iconSize={NonIdealStateIconSize.SMALL}
      title={title}
      description={hint}
      action={action}
    />
  );
}

export function Failed({
  title,
  error,
  retry,
}: {
  title?: string;
  error: unknown;
  retry: () => void;
}): JSX.Element {
  const { t } = useTranslation('ui');
  const format = useFormat();
  const action = hasCode(error, 'lab-stopped') ? (
    <Button icon="play" text={t('startLab')} onClick={() => run('lab.start', null)} />
  ) : (
    <Button icon="refresh" text={t('retry')} onClick={retry} />
  );
  return (
    <NonIdealState
      className="state"
      icon="error"
      iconSize={NonIdealStateIconSize.SMALL}
      title={title ?? t('failed')}
      description={<span role="alert">{format.failure(error)}</span>}
      action={action}
    />
  );
}

interface QueryViewProps<Data> {
  query: UseQueryResult<Data>;
  /** Returns `<Empty>` itself when there is nothing to show. */
  children: (data: Data) => ReactNode;
}

/** Draws a read while it loads, when it has failed, and once it is there. */
export function QueryView<Data>({ query, children }: QueryViewProps<Data>): ReactNode {
  if (query.isError) return <Failed error={query.error} retry={() => void query.refetch()} />;
  return query.isPending ? <Loading /> : children(query.data);
}

/** The failure of a form or dialog, shown in place. Draws nothing without one. */
export function FailureNote({ error, lead }: { error: unknown; lead?: string }): ReactNode {
  // Not `useFormat`, which would have the login screen wait for the data of every time zone.
  const { language } = useAppState().preferences;
  if (!error) return null;
  const mayHaveWorked = hasCode(error, 'outcome-unknown', 'write-crashed');
  return (
    <Callout intent="danger" compact role="alert">
      {lead && !mayHaveWorked && <div>{lead}</div>}
      {describeFailure(toFailureData(error), language)}
    </Callout>
  );
}
