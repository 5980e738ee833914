import type { JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { joinWords, splitWords } from '../words';
import { ClusterFields } from './ClusterSection';
import { useTargetDraft } from './draft';
import { Choice, NOTATIONS, numberOrText, Section, TextField, type Notation } from './fields';
import { NamedRows } from './NamedRows';
import { PRODUCTS, setFaultKind } from './sections';

/** `pid=4711 unit=cart`. */
const VALUES: Notation = {
  show: (values: Record<string, string | number>) =>
    joinWords(Object.entries(values).map(([name, value]) => `${name}=${value}`)),
  read: (text) => {
    const words = splitWords(text);
    if (!words?.every((word) => word.indexOf('=') > 0)) return null;
    const entries = words.map((word) => {
      const [name = '', ...value] = word.split('=');
      return [name, numberOrText(value.join('='))] as const;
    });
    const values = Object.fromEntries(entries);
    return Object.keys(values).length === entries.length ? values : null;
  },
};

function CommandFields(): JSX.Element {
  const { t } = useTranslation('targets');
  return (
    <>
      <NamedRows
        path={['faults', 'services']}
        nameLabel={t('commands.service')}
        placeholder="cart"
        addText={t('commands.addService')}
        newValue={() => null}
      >
        {(entry) => (
          <TextField
            path={entry}
            empty={null}
            notation={VALUES}
            label={t('commands.values')}
            placeholder="pid=4711"
            invalid={t('errors.values')}
          />
        )}
      </NamedRows>
      <NamedRows
        path={['faults', 'templates']}
        nameLabel={t('commands.template')}
        placeholder="freeze"
        addText={t('commands.addTemplate')}
        newValue={() => ({ start: [], stop: [] })}
      >
        {(entry) =>
          Object.entries({ start: '-STOP', stop: '-CONT' }).map(([step, signal]) => (
            <TextField
              key={step}
              path={[...entry, step]}
              empty={[]}
              notation={NOTATIONS.words}
              label={t(`commands.${step}`)}
              placeholder={`kill ${signal} {pid}`}
            />
          ))
        }
      </NamedRows>
      <p className="muted">{t('commands.hint')}</p>
    </>
  );
}

export function FaultsSection(): JSX.Element {
  const { t } = useTranslation('targets');
  const draft = useTargetDraft();
  const kind = (draft.get(['faults', 'kind']) ?? 'none') as string;
  const hasOwnCluster = kind === 'chaos-mesh' && draft.get(['kubernetes']) !== undefined;
  return (
    <Section title={t('sections.faults')}>
      <div className="target-source">
        <Choice
          label={t('kind')}
          value={kind}
          options={['none', 'chaos-mesh', 'commands'].map((value) => [
            value,
            PRODUCTS[value] ?? t(`kinds.${value}`),
          ])}
          onChange={(next) => setFaultKind(draft, next)}
        />
        <p className="muted target-aside">{t(`faultHints.${kind}`)}</p>
      </div>
      {kind === 'commands' && <CommandFields />}
      {hasOwnCluster && <ClusterFields path={['faults']} />}
    </Section>
  );
}
