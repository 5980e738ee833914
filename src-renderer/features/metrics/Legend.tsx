import { use, useMemo, type JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { formatValue } from '../../ui/formatting';
import { useFormat } from '../../ui/useFormat';
import { CursorContext } from './cursor';
import type { StyledLine } from './figure';
import { lineName, summarise, valueAt } from './readings';

const STROKES = { solid: undefined, dash: '6 3', dot: '2 2', dashdot: '6 2 2 2' };
const FIGURES = ['min', 'max', 'last'] as const;

interface LegendProps {
  name: string;
  lines: StyledLine[];
  unit: string;
  /** The name of the only line that is drawn. */
  alone: string | null;
  onAlone: (name: string | null) => void;
}

export function Legend({ name, lines, unit, alone, onAlone }: LegendProps): JSX.Element {
  const { t } = useTranslation('metrics');
  const format = useFormat();
  const { time } = use(CursorContext);
  const rows = useMemo(
    () => lines.map((line) => ({ line, label: lineName(line), ...summarise(line.points) })),
    [lines],
  );
  return (
    <div className="metric-legend scroll">
      <table aria-label={t('legend.label', { name })}>
        <thead>
          <tr>
            <th scope="col">{t('legend.series')}</th>
            {FIGURES.map((figure) => (
              <th key={figure} scope="col">
                {t(`legend.${figure}`)}
              </th>
            ))}
            <th scope="col">
              {time === null ? t('legend.cursor') : format.time(time, 'HH:mm:ss')}
            </th>
          </tr>
        </thead>
        <tbody>
          {rows.map(({ line, label, ...figures }) => (
            <tr key={label} className={alone !== null && alone !== label ? 'muted' : undefined}>
              <th scope="row">
                <button
                  type="button"
                  className="plain-button"
                  aria-pressed={alone === label}
                  title={t('legend.alone', { name: label })}
                  onClick={() => onAlone(alone === label ? null : label)}
                >
                  <svg width="18" height="4" aria-hidden>
                    <path
                      d="M0 2H18"
                      stroke={line.color}
                      strokeWidth="3"
                      strokeDasharray={STROKES[line.dash]}
                    />
                  </svg>
                  <span className="clip">{label}</span>
                </button>
              </th>
              {FIGURES.map((figure) => (
                <td key={figure}>{formatValue(figures[figure], unit)}</td>
              ))}
              <td>{time !== null && formatValue(valueAt(line.points, time), unit)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
