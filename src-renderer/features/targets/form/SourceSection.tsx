import type { JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { AccessFields, AddressFields } from './ConnectionFields';
import { useTargetDraft } from './draft';
import { Choice, NOTATIONS, Section, TextField } from './fields';
import { ScopeFields } from './ScopeFields';
import { connectionOf, PRODUCTS, SOURCE_FORMS } from './sections';

const hasIndex = (kind: string): boolean => kind === 'opensearch' || kind === 'elasticsearch';

export function SourceSection({ name }: { name: keyof typeof SOURCE_FORMS }): JSX.Element {
  const { t } = useTranslation('targets');
  const draft = useTargetDraft();
  const path = [name];
  const kind = (draft.get([name, 'kind']) ?? 'none') as string;
  const { port, scope = [] } = SOURCE_FORMS[name][kind] ?? {};

  function sectionOf(next: string): object | undefined {
    if (next === 'none') return undefined;
    if (next === 'files') return { kind: next };
    const old = draft.get(path) as object | undefined;
    if (hasIndex(kind) && hasIndex(next)) return { ...old, kind: next };
    return { kind: next, ...(port ? connectionOf(old) : { url: '' }) };
  }

  return (
    <Section title={t(`sections.${name}`)}>
      <div className="target-source">
        <Choice
          label={t('kind')}
          value={kind}
          options={['none', ...Object.keys(SOURCE_FORMS[name])].map((value) => [
            value,
            PRODUCTS[value] ?? t(`kinds.${value}`),
          ])}
          onChange={(next) => draft.set(path, sectionOf(next))}
        />
        <div>
          {kind === 'none' && <p className="muted target-aside">{t(`sectionHints.${name}`)}</p>}
          {port && <AddressFields path={path} example={`http://localhost:${port}`} />}
          {hasIndex(kind) && (
            <TextField path={[name, 'index']} label={t('logs.index')} placeholder="logs-*" />
          )}
          {kind === 'files' && (
            <TextField
              path={[name, 'paths']}
              notation={NOTATIONS.words}
              label={t('logs.paths')}
              hint={t('logs.pathsHint')}
              placeholder="/var/log/shop/*.log"
            />
          )}
        </div>
      </div>
      {port && <AccessFields path={path} />}
      {scope.length > 0 && <ScopeFields key={kind} section={name} members={scope} />}
    </Section>
  );
}
