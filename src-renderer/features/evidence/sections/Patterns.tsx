import type { JSX } from 'react';
import { formatNumber } from '../../../ui/formatting';
import { links } from '../../../ui/links';
import { searchedRange } from '../rowLinks';
import { Section, To, useView } from '../view';
import { ChangeTag, FoldedTable, PhaseCell, Service } from './figures';

const SHOWN_PER_CHANGE = 4;

export function Patterns(): JSX.Element {
  const { evidence, t } = useView();
  const { patterns, baseline } = evidence;
  const groups = [...Map.groupBy(patterns, ({ change }) => change).values()];
  const shown = groups.flatMap((group) => group.slice(0, SHOWN_PER_CHANGE));
  const folded = groups.flatMap((group) => group.slice(SHOWN_PER_CHANGE));
  const window = searchedRange(evidence);
  return (
    <Section name="patterns" aside={patterns.length > 0 && t('threePhases')}>
      {patterns.length === 0 && (
        <p className="muted">{t(baseline.logs.length > 0 ? 'patterns.same' : 'patterns.noLogs')}</p>
      )}
      <FoldedTable
        columns={['change', 'pattern', 'lines'].map((column) => t(`columns.${column}`))}
        textColumns={2}
        shown={shown.length}
        rows={[...shown, ...folded].map((row, index) => {
          const { service, pattern, change } = row;
          // The lines of a pattern that vanished are in the baseline.
          const range = (change === 'vanished' ? baseline.logs.at(-1) : null) ?? window;
          return (
            <tr key={index}>
              <td>
                <ChangeTag change={change} />
              </td>
              <td>
                <div className="two-lines" title={row.example}>
                  <Service name={service} />{' '}
                  <To to={links.logs(range, { service, pattern })}>
                    <span className="mono">{pattern}</span>
                  </To>
                </div>
              </td>
              <PhaseCell text={(phase) => formatNumber(row.perMinute[phase])} />
            </tr>
          );
        })}
      />
    </Section>
  );
}
