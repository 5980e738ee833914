import { Button } from '@blueprintjs/core';
import { unpackSpans, type PackedSpans } from '@contract/telemetry/packedSpans';
import { MAX_TRACE_ID_LENGTH, type TraceFilter } from '@contract/telemetry/traces';
import { buildTraceTree, type SpanNode } from '@contract/telemetry/traceTree';
import { micros, microsToMillis } from '@contract/time';
import { useMemo, useState, type JSX, type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { useCall } from '../../ui/bridge';
import { formatCount, formatMicros } from '../../ui/formatting';
import { IconButton } from '../../ui/IconButton';
import { serviceColor } from '../../ui/palette';
import { useSource } from '../../ui/source';
import { Empty, QueryView } from '../../ui/states';
import { useFormat } from '../../ui/useFormat';
import { useUrlParams } from '../../ui/useUrlParams';
import { alignTraces, type Pair } from './alignTraces';
import { extentOf } from './outline';
import { SpanGrid } from './SpanGrid';
import { SpanMarks } from './SpanMarks';
import { indentOf, SpanName } from './SpanName';
import type { SpanViewProps } from './spanView';
import { TraceIdField } from './TraceIdField';

/** A change stands out when it is so large a share of both its span and the whole trace. */
const MIN_HIGHLIGHTED_SHARE = { ofSpan: 0.5, ofTrace: 0.05 };

interface ComparisonProps extends SpanViewProps {
  traceId: string;
  filter: TraceFilter;
}

const signed = (change: number): string =>
  change === 0 ? '0' : `${change < 0 ? '−' : '+'}${formatMicros(micros(Math.abs(change)))}`;

/** The baseline stays while other traces are opened. Without one, each gets a typical trace. */
export function TraceComparison({ traceId, filter, ...view }: ComparisonProps): JSX.Element {
  const { t } = useTranslation('traces');
  const source = useSource().ref;
  const [params, changeParams] = useUrlParams();
  const chosen = params.get('compare')?.slice(0, MAX_TRACE_ID_LENGTH) || null;
  const typical = useCall('traces.typical', { source, id: traceId, filter }, { enabled: !chosen });
  const choose = (compare: string | null): void => changeParams({ compare });
  const baselineId = chosen ?? typical.data;
  const baseline = (id: string): JSX.Element => <Baseline key={id} id={id} {...view} />;

  return (
    <>
      <div className="trace-compare-bar row">
        <span className="muted">{t('compare.with')}</span>
        <Button
          size="small"
          text={t('compare.typical')}
          title={t('compare.typicalHint')}
          active={!chosen}
          aria-pressed={!chosen}
          onClick={() => choose(null)}
        />
        <TraceIdField
          key={chosen}
          size="small"
          initial={chosen ?? ''}
          label={t('compare.byId')}
          submitLabel={t('compare.submit')}
          onSubmit={choose}
        />
        <Button
          size="small"
          variant="minimal"
          icon="pin"
          text={t('compare.keep')}
          title={t('compare.keepHint')}
          disabled={chosen === traceId}
          onClick={() => choose(traceId)}
        />
        <span className="grow" />
        <IconButton
          icon="swap-horizontal"
          label={t('compare.swap')}
          disabled={!baselineId || baselineId === traceId}
          onClick={() =>
            changeParams({ trace: baselineId ?? null, compare: traceId, span: null, of: null })
          }
        />
      </div>
      {chosen === traceId ? (
        <Empty icon="pin" title={t('compare.kept')} hint={t('compare.keptHint')} />
      ) : chosen ? (
        baseline(chosen)
      ) : (
        <QueryView query={typical}>
          {(id) =>
            id ? baseline(id) : <Empty title={t('compare.none')} hint={t('compare.noneHint')} />
          }
        </QueryView>
      )}
    </>
  );
}

function Baseline({ id, ...view }: SpanViewProps & { id: string }): ReactNode {
  const spans = useCall('traces.spans', { source: useSource().ref, id });
  return <QueryView query={spans}>{(found) => <Aligned spans={found} {...view} />}</QueryView>;
}

function Aligned({ spans, nodes, ...view }: SpanViewProps & { spans: PackedSpans }): JSX.Element {
  const { t } = useTranslation('traces');
  const format = useFormat();
  const { pairs, rows, own, baseline, added, missing } = useMemo(() => {
    const others = buildTraceTree(unpackSpans(spans));
    const aligned = alignTraces(nodes, others);
    return {
      pairs: new Map(aligned.map((pair) => [pair.node, pair])),
      rows: aligned.map(({ node }) => node),
      own: extentOf(nodes),
      baseline: extentOf(others),
      added: aligned.length - others.length,
      missing: aligned.length - nodes.length,
    };
  }, [nodes, spans]);
  // A span of the baseline alone has no details here, but the keyboard must be able to pass it.
  const [passed, setPassed] = useState<SpanNode | null>(null);
  const select = (node: SpanNode | null): void => {
    const isOwn = node !== null && pairs.get(node)?.own !== null;
    setPassed(isOwn ? null : node);
    view.onSelect(isOwn ? node : null);
  };

  const [ownLength, baselineLength] = [own.to - own.from, baseline.to - baseline.from];
  const length = Math.max(ownLength, baselineLength);
  const bar = (node: SpanNode | null, from: number, side: string): ReactNode =>
    node && (
      <span
        className="span-bar"
        data-side={side}
        style={{
          left: `${(100 * (node.span.start - from)) / length}%`,
          width: `${(100 * node.span.duration) / length}%`,
          background: side === 'own' ? serviceColor(node.span.service) : undefined,
        }}
      />
    );
  const change = (now: number, before: number): JSX.Element => {
    const least = Math.max(
      MIN_HIGHLIGHTED_SHARE.ofSpan * Math.min(now, before),
      MIN_HIGHLIGHTED_SHARE.ofTrace * length,
    );
    const trend = Math.abs(now - before) < least ? 'same' : now > before ? 'slower' : 'faster';
    return (
      <div role="gridcell" className="numeric" data-change={trend}>
        {signed(now - before)}
      </div>
    );
  };
  const cells = (node: SpanNode): JSX.Element => {
    const pair = pairs.get(node) as Pair;
    const lone = pair.own ? 'added' : 'missing';
    return (
      <>
        <div role="gridcell" className="span-name" style={indentOf(node)} data-absent={!pair.own}>
          <SpanName node={node} />
          <SpanMarks node={node} />
        </div>
        {[pair.own, pair.baseline].map((side, index) => (
          <div key={index} role="gridcell" className="numeric">
            {side ? formatMicros(side.span.duration) : '–'}
          </div>
        ))}
        {pair.own && pair.baseline ? (
          <>
            {change(pair.own.span.duration, pair.baseline.span.duration)}
            {change(pair.own.selfTime, pair.baseline.selfTime)}
          </>
        ) : (
          <div role="gridcell" aria-colspan={2} className="numeric trace-flag span-lone">
            {t(`compare.${lone}`)}
          </div>
        )}
        <div role="gridcell" className="span-track">
          {bar(pair.own, own.from, 'own')}
          {bar(pair.baseline, baseline.from, 'baseline')}
        </div>
      </>
    );
  };
  const head = (
    <>
      <div role="columnheader" className="clip">
        {t('waterfall.name')}
      </div>
      {['own', 'baseline', 'change', 'selfChange'].map((name) => (
        <div key={name} role="columnheader" className="numeric">
          {t(`compare.columns.${name}`)}
        </div>
      ))}
      <div role="columnheader" className="clip span-bars-key">
        {t('compare.columns.bars')}
      </div>
    </>
  );

  return (
    <>
      <p className="trace-compare-summary">
        {t('compare.summary', {
          own: formatMicros(micros(ownLength)),
          baseline: formatMicros(micros(baselineLength)),
          change: signed(ownLength - baselineLength),
          time: format.time(microsToMillis(micros(baseline.from)), 'MM-dd HH:mm:ss'),
          added: formatCount(added),
          missing: formatCount(missing),
        })}
      </p>
      <SpanGrid
        matches={view.matches}
        selected={view.selected ?? passed}
        onSelect={select}
        role="treegrid"
        label={t('compare.label')}
        className="span-comparison"
        rows={rows}
        head={head}
        cells={cells}
        rowState={(node) => ({ 'aria-level': node.depth + 1 })}
      />
    </>
  );
}
