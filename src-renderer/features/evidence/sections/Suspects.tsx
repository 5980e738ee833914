import type { Reason, Suspect } from '@contract/evidence/evidence';
import { describeReason } from '@contract/evidence/evidenceTexts';
import { describeFault } from '@contract/evidence/verdictTexts';
import type { JSX, ReactNode } from 'react';
import { links } from '../../../ui/links';
import { reasonLink, searchedRange, serviceLogsLink } from '../rowLinks';
import { percent } from '../scale';
import { More, Section, useView } from '../view';
import { Service } from './figures';

const REASONS_OF_CAUSE = 3;
const SHOWN_PER_GROUP = 2;

type Ranked = Suspect & { rank: number };

function Reasons({ reasons }: { reasons: Reason[] }): JSX.Element {
  const { evidence, t, format } = useView();
  return (
    <ul className="reasons">
      {reasons.map((reason, index) => (
        <li key={index}>
          {describeReason(reason, format.language)}{' '}
          <a href={`#${reasonLink(reason, evidence)}`}>{t(`suspects.rows.${reason.link.to}`)}</a>
        </li>
      ))}
    </ul>
  );
}

function SuspectCard({ suspect, isCause }: { suspect: Ranked; isCause: boolean }): JSX.Element {
  const { evidence, t, format } = useView();
  const fault = isCause && describeFault(suspect, format.language);
  const { service, rank, score, victimOf, reasons } = suspect;
  const shown = isCause ? REASONS_OF_CAUSE : 1;
  const window = searchedRange(evidence);
  return (
    <article className={isCause ? 'suspect cause' : 'suspect'} aria-label={service}>
      <div className="row">
        <span className="rank">{rank}</span>
        <strong className="clip" title={service}>
          <Service name={service} />
        </strong>
        <span className="muted grow clip">
          {victimOf !== null && t('suspects.victimOf', { service: victimOf })}
        </span>
        <span className="score" title={t('suspects.scoreMeans')}>
          <span style={{ width: percent(score) }} />
        </span>
        {score.toFixed(2)}
      </div>
      {fault && <p className="suspect-fault">{fault}</p>}
      <Reasons reasons={reasons.slice(0, shown)} />
      {reasons.length > shown && (
        <More label={t('suspects.moreReasons', { count: reasons.length - shown })}>
          <Reasons reasons={reasons.slice(shown)} />
        </More>
      )}
      {isCause && (
        <div className="row suspect-links">
          <a href={`#${serviceLogsLink(service, evidence)}`}>{t('suspects.its.logs')}</a>
          <a href={`#${links.metrics(evidence.axis, { service })}`}>{t('suspects.its.metrics')}</a>
          <a href={`#${links.traces(window, { service })}`}>{t('suspects.its.traces')}</a>
        </div>
      )}
    </article>
  );
}

function Group(props: { name: string; suspects: Ranked[]; shown: number }): ReactNode {
  const { name, suspects, shown } = props;
  const { t } = useView();
  if (suspects.length === 0) return null;
  const title = t(`suspects.groups.${name}`);
  const cards = suspects.map((suspect) => (
    <SuspectCard key={suspect.service} suspect={suspect} isCause={name === 'cause'} />
  ));
  return (
    <div role="group" aria-label={title}>
      <h4 className="suspects-group">{title}</h4>
      {cards.slice(0, shown)}
      {cards.length > shown && (
        <More label={t('suspects.moreServices', { count: cards.length - shown })}>
          {cards.slice(shown)}
        </More>
      )}
    </div>
  );
}

export function Suspects(): JSX.Element {
  const { evidence, t } = useView();
  const ranked = evidence.suspects
    .map((suspect, index) => ({ ...suspect, rank: index + 1 }))
    .filter(({ reasons }) => reasons.length > 0);
  if (evidence.verdict !== 'effect') {
    return (
      <Section name="suspects">
        <p>{t('suspects.nobody', { count: evidence.suspects.length })}</p>
        <Group name="faint" suspects={ranked} shown={0} />
      </Section>
    );
  }
  // The group of the runner-up comes first, so that a close second is never out of sight.
  const rest = Map.groupBy(ranked.slice(1), ({ victimOf }) =>
    victimOf === null ? 'others' : 'victims',
  );
  return (
    <Section name="suspects" aside={t('suspects.basis')}>
      <Group name="cause" suspects={ranked.slice(0, 1)} shown={1} />
      {[...rest].map(([name, suspects]) => (
        <Group key={name} name={name} suspects={suspects} shown={SHOWN_PER_GROUP} />
      ))}
    </Section>
  );
}
