import { Tag, type IconName, type Intent } from '@blueprintjs/core';
import { RUN_LIMITS, type LimitsInForce } from '@contract/algorithms';
import type { TaskStatus } from '@contract/tasks';
import { Fragment, type JSX, type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { CopyButton } from '../../ui/CopyButton';
import './evaluations.css';

const STATUS_LOOKS: Record<TaskStatus, { icon: IconName; intent: Intent }> = {
  waiting: { icon: 'time', intent: 'none' },
  running: { icon: 'pulse', intent: 'primary' },
  finished: { icon: 'tick', intent: 'success' },
  failed: { icon: 'error', intent: 'danger' },
  interrupted: { icon: 'stop', intent: 'warning' },
  stopped: { icon: 'disable', intent: 'warning' },
  unknown: { icon: 'help', intent: 'none' },
};

export function StatusTag({ status }: { status: TaskStatus }): JSX.Element {
  const { t } = useTranslation('evaluations');
  return (
    <Tag minimal {...STATUS_LOOKS[status]} style={{ flex: 'none' }}>
      {t(`statuses.${status}`)}
    </Tag>
  );
}

/** Names and values. One whose value is absent is left out. */
export function Facts({ rows }: { rows: [name: string, value: ReactNode][] }): JSX.Element {
  return (
    <dl className="facts run-facts">
      {rows.map(
        ([name, value]) =>
          (Boolean(value) || value === 0) && (
            <Fragment key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </Fragment>
          ),
      )}
    </dl>
  );
}

export function Hash({ name, value }: { name: string; value: string }): JSX.Element {
  const { t } = useTranslation('evaluations');
  return (
    <span className="row">
      <span className="mono clip" title={value}>
        {value}
      </span>
      <CopyButton text={value} label={t('copyNamed', { name })} />
    </span>
  );
}

const SANDBOX_LIMITS: (keyof LimitsInForce)[] = ['files', 'network'];

interface LimitTagsProps {
  limits: LimitsInForce;
  /** Makes those that are not in force stand out. */
  warns?: boolean;
  /** The app's own code needs no sandbox, so the lack of one is not shown as a gap. */
  builtIn?: boolean;
}

export function LimitTags({ limits, warns, builtIn }: LimitTagsProps): JSX.Element {
  const { t } = useTranslation('evaluations');
  const shown = RUN_LIMITS.filter((limit) => !builtIn || !SANDBOX_LIMITS.includes(limit));
  return (
    <span className="tags">
      {builtIn && (
        <Tag minimal icon="tick">
          {t('limits.builtIn')}
        </Tag>
      )}
      {shown.map((limit) => (
        <Tag
          key={limit}
          minimal={limits[limit] || !warns}
          icon={limits[limit] ? 'tick' : 'cross'}
          intent={limits[limit] ? 'none' : 'warning'}
        >
          {t(`limits.${limit}.${limits[limit] ? 'on' : 'off'}`)}
        </Tag>
      ))}
    </span>
  );
}

/** Stays at its end as text arrives, unless the user has scrolled up. */
export function LogText({ label, text }: { label: string; text: string }): JSX.Element {
  return (
    <div className="run-log code-block" role="log" aria-label={label} tabIndex={0}>
      <pre className="mono">{text}</pre>
    </div>
  );
}
