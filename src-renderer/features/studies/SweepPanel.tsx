import { Button, HTMLSelect } from '@blueprintjs/core';
import { paramText } from '@contract/evaluation/parameters';
import type { StudySummary } from '@contract/evaluation/studySummary';
import { sweepFigure, type SweepFigure } from '@contract/evaluation/sweepFigure';
import { seriesColor } from '@contract/seriesColor';
import type { Data, Layout } from 'plotly.js';
import { useMemo, useState, type JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { Chart } from '../../ui/chart/Chart';
import { chartText } from '../../ui/chart/chartText';
import { seriesDash } from '../../ui/palette';
import { useFormat } from '../../ui/useFormat';

function plotOf({ scale, values, lines, parameter, score }: SweepFigure): {
  data: Data[];
  layout: Partial<Layout>;
} {
  const labels = values.map((value) => chartText(paramText(value)));
  const x = scale === 'category' ? values.map((_, index) => index) : values.map(Number);
  return {
    data: lines.map(({ label, points }, index) => ({
      type: 'scatter',
      mode: 'lines+markers',
      name: chartText(label),
      x,
      y: points.map((point) => point?.mean ?? null),
      error_y: { type: 'data', array: points.map((point) => point?.sd ?? 0), thickness: 1 },
      line: { color: seriesColor(index), dash: seriesDash(index) },
    })),
    layout: {
      showlegend: true,
      xaxis: {
        title: { text: chartText(parameter) },
        type: scale === 'log' ? 'log' : 'linear',
        tickvals: x,
        ticktext: labels,
        zeroline: false,
      },
      yaxis: { title: { text: score }, rangemode: 'tozero', hoverformat: '.2f' },
    },
  };
}

interface SweepPanelProps {
  summary: StudySummary;
  onSave: (sweep: number) => void;
}

export function SweepPanel({ summary, onSave }: SweepPanelProps): JSX.Element {
  const { t } = useTranslation('studies');
  const { language } = useFormat();
  const [chosen, choose] = useState(0);
  const { sweeps } = summary;
  const index = Math.min(chosen, sweeps.length - 1);
  const names = sweeps.map(({ algorithm, parameter }) => `${algorithm}: ${parameter}`);
  const figure = useMemo(() => {
    const sweep = summary.sweeps[index];
    const drawn = sweep && sweepFigure(sweep, summary, language);
    return drawn && { notes: drawn.notes, score: drawn.score, plot: plotOf(drawn) };
  }, [summary, index, language]);

  return (
    <section className="panel padded stack" aria-label={t('sweep.title')}>
      <div className="row">
        <h2 className="title grow">{t('sweep.title')}</h2>
        {sweeps.length > 1 && (
          <HTMLSelect
            minimal
            aria-label={t('sweep.choose')}
            value={index}
            options={names.map((label, value) => ({ value, label }))}
            onChange={(event) => choose(Number(event.target.value))}
          />
        )}
        <Button
          size="small"
          variant="minimal"
          icon="export"
          text="SVG"
          aria-label={t('ui:exportAs', { format: 'SVG' })}
          onClick={() => onSave(index)}
        />
      </div>
      {figure && (
        <Chart label={`${figure.score}, ${names[index] ?? ''}`} height={260} {...figure.plot} />
      )}
      <span className="muted">{figure?.notes.join(' ')}</span>
    </section>
  );
}
