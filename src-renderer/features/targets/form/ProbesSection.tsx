import { Button } from '@blueprintjs/core';
import type { JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { IconButton } from '../../../ui/IconButton';
import { AccessFields, AddressFields } from './ConnectionFields';
import { useTargetDraft } from './draft';
import { Choice, NOTATIONS, Section, TextField } from './fields';

interface ProbeMembers {
  kind: string;
  name?: string;
  every?: string;
  timeout?: string;
  failures?: number;
}

function ProbeFields({ index }: { index: number }): JSX.Element {
  const { t } = useTranslation('targets');
  const draft = useTargetDraft();
  const path = ['probes', index];
  const { kind, name, every, timeout, failures } = draft.get(path) as ProbeMembers;
  const label = t('probes.numbered', { number: index + 1 });
  const field = (member: string, type: 'number' | 'duration'): JSX.Element => (
    <TextField
      path={[...path, member]}
      label={t(`probes.${member}`)}
      notation={type === 'number' ? NOTATIONS.number : undefined}
      invalid={t(`errors.${member === 'failures' ? 'count' : type}`)}
    />
  );
  return (
    <div role="group" aria-label={label} className="target-probe">
      <div className="target-row">
        <Choice
          label={t('kind')}
          value={kind}
          options={[
            ['http', 'HTTP'],
            ['promql', 'PromQL'],
          ]}
          onChange={(next) =>
            draft.set(path, {
              ...{ name, kind: next, every, timeout, failures },
              ...(next === 'http' && { url: '' }),
            })
          }
        />
        <TextField path={[...path, 'name']} label={t('probes.name')} />
        <IconButton
          icon="cross"
          label={t('removeNamed', { name: name ?? label })}
          onClick={() => draft.set(path, undefined)}
        />
      </div>
      {kind === 'http' ? (
        <AddressFields path={path} example="http://localhost:8080/" />
      ) : (
        <TextField
          path={[...path, 'query']}
          label={t('probes.query')}
          placeholder="sum(rate(errors_total[1m]))"
        />
      )}
      <div className="target-line">
        {kind === 'promql' && field('below', 'number')}
        {kind === 'promql' && field('above', 'number')}
        {field('every', 'duration')}
        {field('timeout', 'duration')}
        {field('failures', 'number')}
      </div>
      {kind === 'http' && <AccessFields path={path} />}
    </div>
  );
}

const NEW_PROBE = { kind: 'http', url: '', every: '2s', timeout: '1s', failures: 3 };

export function ProbesSection(): JSX.Element {
  const { t } = useTranslation('targets');
  const draft = useTargetDraft();
  const probes = (draft.get(['probes']) ?? []) as unknown[];
  return (
    <Section title={t('sections.probes')}>
      <p className="muted">{t('probes.hint')}</p>
      {probes.map((_, index) => (
        // A probe has no id, so the fields start afresh when the list changes.
        <ProbeFields key={`${index} of ${probes.length}`} index={index} />
      ))}
      <Button
        size="small"
        icon="plus"
        text={t('probes.add')}
        onClick={() => draft.set(['probes', probes.length], NEW_PROBE)}
      />
    </Section>
  );
}
