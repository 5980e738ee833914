import type { JSX, ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { formatCount, formatMicros, formatNumber, formatShortShare } from '../../ui/formatting';
import { errorShare, type Figure, type Line } from './rows';
import { Sparkline } from './Sparkline';

/** Smaller changes are left out, and those from the second figure on are marked. */
const [MIN_RATIO, MARKED_RATIO] = [1.1, 2];
const [MIN_SHARE_RISE, MARKED_SHARE_RISE] = [0.001, 0.01];

const signed = (amount: number): string => (amount < 0 ? '−' : '+');

function Change({ figure, change }: { figure: Figure; change: number }): ReactNode {
  const { t } = useTranslation('services');
  if (figure === 'errors') {
    if (Math.abs(change) < MIN_SHARE_RISE) return null;
    const points = signed(change) + (Math.abs(change) * 100).toFixed(1);
    return <span data-worse={change >= MARKED_SHARE_RISE}>{t('change.points', { points })}</span>;
  }
  if (change === Infinity) return t('change.new');
  if (change < MIN_RATIO && change > 1 / MIN_RATIO) return null;
  const isWorse = figure === 'requests' ? change <= 1 / MARKED_RATIO : change >= MARKED_RATIO;
  return (
    <span data-worse={isWorse}>
      {change >= MARKED_RATIO
        ? `×${formatNumber(Number(change.toFixed(1)))}`
        : `${signed(change - 1)}${formatCount(Math.abs(change - 1) * 100)}%`}
    </span>
  );
}

function valueOf(line: Line, figure: Figure): string {
  if (figure === 'requests') return formatCount(line.requests);
  if (figure === 'errors') {
    const share = errorShare(line);
    if (!share) return share === null ? '–' : '0';
    return `${formatCount(line.errors ?? 0)} (${formatShortShare(share)})`;
  }
  const duration = line[figure];
  return duration === null ? '–' : (line.metric ? '≈ ' : '') + formatMicros(duration);
}

export function FigureCell({ line, figure }: { line: Line; figure: Figure }): JSX.Element {
  const change = line.changes[figure];
  return (
    <div role="gridcell" className="service-figure" data-figure={figure}>
      {figure !== 'p50' && figure !== 'p99' && <Sparkline trend={line.trend} figure={figure} />}
      <span className="service-value">{valueOf(line, figure)}</span>
      <span className="service-change">
        {change !== undefined && <Change figure={figure} change={change} />}
      </span>
    </div>
  );
}
