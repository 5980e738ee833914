import { AnchorButton, Button } from '@blueprintjs/core';
import type { SpanSelection } from '@contract/telemetry/differences';
import type { LatencyBin, RequestFilter } from '@contract/telemetry/services';
import type { JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { useNavigate } from 'react-router-dom';
import { useCall } from '../../ui/bridge';
import { formatCount } from '../../ui/formatting';
import { IconButton } from '../../ui/IconButton';
import { links } from '../../ui/links';
import { useSource } from '../../ui/source';
import { Empty, QueryView } from '../../ui/states';
import { useRange } from '../../ui/useRange';
import { useDebounced } from '../../ui/useDebounced';
import { useUrlParams } from '../../ui/useUrlParams';
import { DifferenceList, withValue } from '../differences';
import { isWithin, slowTail, sumOf } from './bins';
import { durationsText, LatencyChart } from './LatencyChart';
import { pickedToParams, readPicked, type Picked } from './params';
import { keyOf, type Line } from './rows';

/** Arrow keys pass through rows and bars more quickly than this. */
const SETTLE_MS = 150;

function tracesLink(
  { range, service, operation, query }: RequestFilter,
  picked: Picked | null,
): string {
  const durations = picked === 'failed' ? null : picked;
  return links.traces(range, {
    service,
    operation: operation ?? undefined,
    q: query || undefined,
    errorsOnly: picked === 'failed',
    minMicros: durations?.min,
    maxMicros: durations?.max ?? undefined,
  });
}

/** The selected row's latency distribution, and what sets a part of it apart. */
export function RequestPanel({ line }: { line: Line }): JSX.Element {
  const { t } = useTranslation('services');
  const { searchRange: range } = useRange();
  const [params, changeParams] = useUrlParams();
  const { service, operation, metric } = line;
  const filter = { range, service, operation, query: params.get('q') ?? '' };
  const picked = readPicked(params);
  const title = operation === null ? service : `${service} · ${operation}`;
  const linkButton = (name: string, to: string, isMain = false): JSX.Element => (
    <AnchorButton
      size="small"
      className="unbroken"
      intent={isMain ? 'primary' : 'none'}
      text={t(`links.${name}`)}
      href={`#${to}`}
    />
  );

  return (
    <section className="request-panel panel padded" aria-label={t('details')}>
      <div className="row request-head">
        <h2 className="title clip" title={title}>
          {title}
        </h2>
        {filter.query && (
          <Button
            size="small"
            variant="outlined"
            className="request-query"
            endIcon="small-cross"
            ellipsizeText
            title={t('removeQuery', { query: filter.query })}
            text={filter.query}
            onClick={() => changeParams({ q: null })}
          />
        )}
        <span className="grow" />
        {!metric &&
          linkButton(
            picked ? 'pickedTraces' : 'traces',
            tracesLink(filter, picked),
            picked !== null,
          )}
        {linkButton('logs', links.logs(range, { service }))}
        {linkButton('metrics', links.metrics(range, { service }))}
        <IconButton
          icon="cross"
          label={t('ui:close')}
          onClick={() => changeParams({ service: null, operation: null, pick: null, q: null })}
        />
      </div>
      <Distribution line={line} filter={filter} picked={picked} />
      {metric ? (
        <p className="muted">{t('estimatedHint', { metric })}</p>
      ) : picked ? (
        <PickedDifferences filter={filter} picked={picked} />
      ) : (
        <p className="muted">{t('pickHint')}</p>
      )}
    </section>
  );
}

interface PartProps {
  filter: RequestFilter;
  picked: Picked | null;
}

function Distribution({ line, filter, picked }: PartProps & { line: Line }): JSX.Element {
  const { t } = useTranslation('services');
  const source = useSource().ref;
  const navigate = useNavigate();
  const [, changeParams] = useUrlParams();
  const isEstimated = line.metric !== null;
  const enabled = useDebounced(keyOf(line), SETTLE_MS) === keyOf(line);
  const latency = useCall('services.latency', { source, filter, isEstimated }, { enabled });
  const pick = (next: Picked | null): void => changeParams(pickedToParams(next), { replace: true });
  const bins = latency.data ?? [];

  const summary = (all: LatencyBin[]): string => {
    const total = formatCount(sumOf(all, 'requests'));
    if (picked === null) return t('summary.all', { total });
    if (picked === 'failed')
      return t('summary.failed', { total, picked: formatCount(sumOf(all, 'errors')) });
    const within = all.filter((bin) => isWithin(bin, picked));
    const count = formatCount(sumOf(within, 'requests'));
    return t('summary.durations', { total, picked: count, durations: durationsText(picked) });
  };

  return (
    <div className="stack" style={{ gap: 4 }}>
      <div className="row">
        <span className="grow clip" role="status">
          {bins.length > 0 && summary(bins)}
        </span>
        <Button
          size="small"
          variant="minimal"
          text={t('pick.slow')}
          disabled={bins.length < 2}
          onClick={() => pick(slowTail(bins))}
        />
        <Button
          size="small"
          variant="minimal"
          icon={<span className="swatch latency-failed" />}
          text={t('pick.failed')}
          disabled={sumOf(bins, 'errors') === 0}
          active={picked === 'failed'}
          aria-pressed={picked === 'failed'}
          onClick={() => pick(picked === 'failed' ? null : 'failed')}
        />
      </div>
      {/* It is there while the bars load, so that it can take the focus at once. */}
      <LatencyChart
        bins={bins}
        picked={picked}
        onPick={pick}
        onEnter={() => !isEstimated && void navigate(tracesLink(filter, picked))}
        placeholder={
          <QueryView query={latency}>{() => <Empty title={t('noRequests')} />}</QueryView>
        }
      />
    </div>
  );
}

function PickedDifferences({ filter, picked }: PartProps & { picked: Picked }): JSX.Element {
  const source = useSource().ref;
  const [, changeParams] = useUrlParams();
  const selection: SpanSelection =
    picked === 'failed'
      ? { kind: 'failed' }
      : { kind: 'region', range: filter.range, minMicros: picked.min, maxMicros: picked.max };
  const key = JSON.stringify(picked);
  const enabled = useDebounced(key, SETTLE_MS) === key;
  const differences = useCall('differences.requests', { source, filter, selection }, { enabled });
  return (
    <DifferenceList
      query={differences}
      unit="requests"
      onFilter={(choice) => changeParams({ q: withValue(filter.query, choice) })}
    />
  );
}
