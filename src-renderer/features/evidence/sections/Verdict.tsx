import { describeVerdict } from '@contract/evidence/evidenceTexts';
import { describeConfidence } from '@contract/evidence/verdictTexts';
import { faultEnd, type Fault } from '@contract/faults/faults';
import { SECOND, seconds, type TimeRange } from '@contract/time';
import type { JSX, ReactNode } from 'react';
import { faultColor } from '../../../ui/palette';
import { useView, type View } from '../view';

const MAX_LABELS = 3;

const overlaps = (fault: Fault, { start, end }: TimeRange): boolean =>
  fault.start < end && faultEnd(fault) > start;

function recoveryText({ evidence, t, format }: View): string {
  const { timeToRecovery, ongoing } = evidence;
  if (timeToRecovery === null) return t(ongoing ? 'verdict.notYet' : 'verdict.notSeen');
  if (timeToRecovery < SECOND) return t('verdict.byTheEnd');
  return t('verdict.afterEnd', {
    length: format.length(seconds(Math.round(timeToRecovery / SECOND))),
  });
}

function onsetText({ evidence: { timeToEffect }, t, format }: View): string {
  if (timeToEffect === null) return '–';
  if (timeToEffect < SECOND) return t('verdict.atOnce');
  return t('verdict.afterStart', {
    length: format.length(seconds(Math.round(timeToEffect / SECOND))),
  });
}

function Label({ fault }: { fault: Fault }): JSX.Element {
  const { evidence, t, format } = useView();
  const { verdict, suspects } = evidence;
  const place = suspects.findIndex(
    ({ service, reasons }) => service === fault.service && reasons.length > 0,
  );
  return (
    <dd>
      <span className="swatch" style={{ background: faultColor(fault.type) }} />{' '}
      {format.faultType(fault.type)} · {fault.service}{' '}
      {verdict === 'effect' && (
        <span className={`change-tag ${place === 0 ? 'label-met' : 'change-slower'}`}>
          {place < 0 ? t('verdict.unranked') : t('verdict.ranked', { rank: place + 1 })}
        </span>
      )}
    </dd>
  );
}

export function Verdict({ actions }: { actions?: ReactNode }): JSX.Element {
  const view = useView();
  const { evidence, t, format } = view;
  const { verdict, confidence, examined, suspects, faults, ranges } = evidence;
  // An all-clear speaks only of what was there to see.
  const tone = verdict === 'no-effect' && examined.lacks.length > 0 ? 'partial' : verdict;
  const labels = faults.filter((fault) => overlaps(fault, ranges.during));
  const verdictText = describeVerdict(verdict, format.language);
  return (
    <section className={`panel verdict verdict-${tone}`} aria-label={t('verdict.title')}>
      <div className="verdict-main">
        {verdict === 'effect' ? (
          <>
            <span className="muted">{t('verdict.likeliest', { verdict: verdictText })}</span>
            <h2>{suspects[0]?.service}</h2>
            {confidence && (
              <span className="muted" title={t(`verdict.confidence.${confidence}`)}>
                {describeConfidence(confidence, format.language)}
              </span>
            )}
          </>
        ) : (
          <>
            <span className="muted">{t('verdict.title')}</span>
            <h2>{verdictText}</h2>
          </>
        )}
      </div>
      <dl>
        {verdict === 'effect' && (
          <>
            <div>
              <dt>{t('verdict.onset')}</dt>
              <dd>{onsetText(view)}</dd>
            </div>
            <div>
              <dt>{t('verdict.recovery')}</dt>
              <dd>{recoveryText(view)}</dd>
            </div>
          </>
        )}
        <div>
          <dt>{t('verdict.label')}</dt>
          {labels.length > 0 && labels.length <= MAX_LABELS ? (
            labels.map((fault, index) => <Label key={index} fault={fault} />)
          ) : (
            <dd>
              {t(labels.length > 0 ? 'verdict.manyLabels' : 'verdict.noLabel', {
                amount: labels.length,
              })}
            </dd>
          )}
        </div>
      </dl>
      {actions}
    </section>
  );
}
