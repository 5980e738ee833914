import { InputGroup } from '@blueprintjs/core';
import { useState, type JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { useCall } from '../../ui/bridge';
import { Field } from '../../ui/Form';
import { FormDialog } from '../../ui/overlays';
import { FailureNote } from '../../ui/states';
import { toast } from '../../ui/toast';
import { useFormState } from '../../ui/useFormState';
import { useSubmit } from '../../ui/useSubmit';
import { SelectField, useIndicatorTexts, useTypeOptions } from '../evaluations';

interface CreateTemplateDialogProps {
  onCreated: () => void;
  onClose: () => void;
}

export function CreateTemplateDialog({
  onCreated,
  onClose,
}: CreateTemplateDialogProps): JSX.Element {
  const { t } = useTranslation('templates');
  const types = useTypeOptions();
  const meaningOf = useIndicatorTexts();
  const [name, setName] = useFormState(['template', 'name'], '');
  const [typeId, setTypeId] = useFormState<number | null>(['template', 'typeId'], null);
  const [algorithmId, setAlgorithmId] = useFormState<number | null>(
    ['template', 'algorithmId'],
    null,
  );
  const [indicatorId, setIndicatorId] = useFormState<number | null>(
    ['template', 'indicatorId'],
    null,
  );
  const [isSubmitted, setSubmitted] = useState(false);
  const choices = useCall(
    'algorithms.choices',
    { typeId: typeId ?? 0 },
    { enabled: typeId !== null, staleTime: 0 },
  );
  const { algorithms = [], indicators = [] } = choices.data ?? {};
  const action = useSubmit('templates.create', {
    reloads: ['templates.list'],
    announce: () => toast.success(t('created')),
    onClose: onCreated,
  });

  const required = (isMissing: boolean): string | undefined =>
    isSubmitted && isMissing ? t('ui:required') : undefined;
  const submit = (): void => {
    setSubmitted(true);
    if (name.trim() && algorithmId !== null && indicatorId !== null)
      action.send({ name, algorithmId, indicatorId });
  };
  const noneDeployed = choices.isSuccess && algorithms.length === 0 ? t('noneDeployed') : undefined;

  return (
    <FormDialog
      title={t('create')}
      submitText={t('submit')}
      action={action}
      onSubmit={submit}
      onClose={onClose}
    >
      <Field label={t('name')} error={required(name.trim() === '')}>
        {(control) => (
          <InputGroup {...control} autoFocus maxLength={100} value={name} onValueChange={setName} />
        )}
      </Field>
      <SelectField
        label={t('type')}
        choices={types.choices}
        value={typeId}
        error={required(typeId === null)}
        onChange={(id) => {
          setTypeId(id);
          setAlgorithmId(null);
          setIndicatorId(null);
        }}
      />
      <SelectField
        label={t('algorithm')}
        choices={algorithms}
        value={algorithmId}
        hint={noneDeployed ?? t('algorithmHint')}
        error={noneDeployed ? undefined : required(algorithmId === null)}
        onChange={setAlgorithmId}
      />
      <SelectField
        label={t('indicator')}
        choices={indicators}
        value={indicatorId}
        hint={meaningOf(indicators.find(({ id }) => id === indicatorId)?.name ?? '')}
        error={required(indicatorId === null)}
        onChange={setIndicatorId}
      />
      <FailureNote error={types.error ?? choices.error} />
    </FormDialog>
  );
}
