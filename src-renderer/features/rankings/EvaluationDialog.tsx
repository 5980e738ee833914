import { InputGroup } from '@blueprintjs/core';
import type { Choice } from '@contract/evaluation/algorithms';
import { MAX_SEED } from '@contract/seeds';
import { useState, type JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { Field } from '../../ui/Form';
import { FormDialog } from '../../ui/overlays';
import { useSource } from '../../ui/source';
import { FailureNote } from '../../ui/states';
import { toast } from '../../ui/toast';
import { useFormState } from '../../ui/useFormState';
import { useSubmit } from '../../ui/useSubmit';
import { wholeBetween } from '../../ui/wholeBetween';
import { SelectField } from '../evaluations';
import { useVariants } from '../variants';
import { AlgorithmChoice } from './AlgorithmChoice';
import { isCollecting, RANKING_READS, useDatasets } from './reads';
import { useAboutDataset } from './useAboutDataset';

interface EvaluationDialogProps {
  types: Choice[];
  initial: { typeId: number; datasetId: number | null };
  onAdded: (typeId: number) => void;
  onClose: () => void;
}

export function EvaluationDialog(props: EvaluationDialogProps): JSX.Element {
  const { types, initial, onAdded, onClose } = props;
  const { t } = useTranslation('rankings');
  const hasSeed = useSource().can('run-details');
  const about = useAboutDataset();
  const datasets = useDatasets();
  const [name, setName] = useFormState(['record', 'name'], '');
  const [typeId, setTypeId] = useFormState(['record', 'typeId'], initial.typeId);
  const [datasetId, setDatasetId] = useFormState(['record', 'datasetId'], initial.datasetId);
  const [algorithmIds, setAlgorithmIds] = useFormState<number[]>(['record', 'algorithmIds'], []);
  const [seedText, setSeedText] = useFormState(['record', 'seedText'], '0');
  const [wasSubmitted, setSubmitted] = useState(false);
  const variantForm = useVariants({
    form: ['record'],
    isChosen: ({ id }) => algorithmIds.includes(id),
    sweeps: true,
  });
  const create = useSubmit('records.create', {
    reloads: RANKING_READS,
    announce: () => toast.success(t('evaluation.queued')),
    onClose: () => {
      onClose();
      onAdded(typeId);
    },
  });

  const offered = (datasets.data ?? []).filter(
    ({ id, status }) => status !== 'failed' || id === datasetId,
  );
  const dataset = offered.find(({ id }) => id === datasetId);
  const seed = wholeBetween(seedText, 0, MAX_SEED);
  function aboutChoice(): string | undefined {
    if (dataset) return isCollecting(dataset) ? t('evaluation.collecting') : about(dataset);
    return datasets.data && offered.length === 0 ? t('evaluation.noDatasets') : undefined;
  }
  function datasetProblem(): string | undefined {
    if (!dataset) return aboutChoice() ?? t('ui:required');
    // AIOpsArena would queue runs on a data set that is not there.
    if (dataset.status === 'finished') return undefined;
    return dataset.details || isCollecting(dataset) ? aboutChoice() : t('evaluation.unusable');
  }
  const problems = {
    name: name.trim() === '' ? t('ui:required') : undefined,
    dataset: datasetProblem(),
    algorithms: algorithmIds.length === 0 ? t('choice.required') : undefined,
    seed: seed === null ? t('evaluations:run.badSeed', { max: MAX_SEED }) : undefined,
  };
  const errors: Partial<typeof problems> = wasSubmitted ? problems : {};

  const submit = (): void => {
    setSubmitted(true);
    const variants = variantForm.read();
    if (!dataset || !variants || seed === null || Object.values(problems).some(Boolean)) return;
    create.send({
      name,
      typeId,
      datasetId: dataset.id,
      algorithmIds,
      variants,
      ...(hasSeed && { seed }),
    });
  };

  return (
    <FormDialog
      title={t('evaluation.add')}
      submitText={t('add')}
      action={create}
      failedText={t('evaluation.failed')}
      onSubmit={submit}
      onClose={onClose}
      width={560}
    >
      <Field label={t('records.name')} error={errors.name}>
        {(control) => (
          <InputGroup {...control} autoFocus maxLength={100} value={name} onValueChange={setName} />
        )}
      </Field>
      <div className="field-pair">
        <SelectField
          label={t('type')}
          choices={types}
          value={typeId}
          onChange={(id) => {
            setTypeId(id);
            setAlgorithmIds([]);
          }}
        />
        {hasSeed && (
          <Field label={t('evaluations:facts.seed')} error={errors.seed}>
            {(control) => (
              <InputGroup
                {...control}
                inputMode="numeric"
                value={seedText}
                onValueChange={setSeedText}
              />
            )}
          </Field>
        )}
      </div>
      <SelectField
        label={t('dataset.one')}
        choices={offered}
        value={dataset?.id ?? null}
        onChange={setDatasetId}
        hint={aboutChoice()}
        error={dataset?.status === 'failed' ? problems.dataset : errors.dataset}
      />
      <FailureNote error={datasets.error} />
      <AlgorithmChoice
        typeId={typeId}
        chosen={algorithmIds}
        onChange={setAlgorithmIds}
        error={errors.algorithms}
      />
      {variantForm.fields}
    </FormDialog>
  );
}
