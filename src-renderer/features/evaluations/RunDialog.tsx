import { InputGroup, Radio, RadioGroup } from '@blueprintjs/core';
import type { TaskInfo, TaskRun } from '@contract/evaluation/tasks';
import { MAX_SEED } from '@contract/seeds';
import { useState, type JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { useCall } from '../../ui/bridge';
import { Field } from '../../ui/Form';
import { FormDialog } from '../../ui/overlays';
import { useRangeDraft } from '../../ui/RangeFields';
import { serverNow, useSource } from '../../ui/source';
import { TimeInput } from '../../ui/TimeInput';
import { useFormat } from '../../ui/useFormat';
import { useFormState } from '../../ui/useFormState';
import { useVariants } from '../variants';
import { RangeChoice } from './RangeChoice';
import { readRunForm, type RunProblems } from './runForm';
import { SelectField } from './SelectField';
import './evaluations.css';

interface YesNoChoiceProps {
  /** Its texts are `label`, `no` and `yes` under this key. */
  name: 'source' | 'timing';
  value: boolean;
  onChange: (value: boolean) => void;
}

function YesNoChoice({ name, value, onChange }: YesNoChoiceProps): JSX.Element {
  const { t } = useTranslation('evaluations');
  return (
    <RadioGroup
      inline
      className="either"
      label={t(`run.${name}.label`)}
      selectedValue={value ? 'yes' : 'no'}
      onChange={(event) => onChange(event.currentTarget.value === 'yes')}
    >
      <Radio value="no" label={t(`run.${name}.no`)} />
      <Radio value="yes" label={t(`run.${name}.yes`)} />
    </RadioGroup>
  );
}

interface DatasetChoiceProps {
  value: number | null;
  onChange: (id: number) => void;
  error?: string;
}

function DatasetChoice({ error, ...select }: DatasetChoiceProps): JSX.Element {
  const { t } = useTranslation('evaluations');
  const format = useFormat();
  const datasets = useCall('tasks.datasets', null, { staleTime: 0 });
  const { range, faultCount } = datasets.data?.find(({ id }) => id === select.value)?.details ?? {};
  const isEmpty = datasets.data?.length === 0;
  const about = range
    ? t('run.aboutDataset', { range: format.range(range), count: faultCount ?? 0 })
    : undefined;
  return (
    <SelectField
      {...select}
      label={t('facts.dataset')}
      choices={datasets.data ?? []}
      hint={isEmpty ? t('run.noDatasets') : about}
      error={datasets.isError ? format.failure(datasets.error) : error}
    />
  );
}

interface RunDialogProps {
  title: string;
  submitText: string;
  algorithmName: string | undefined;
  action: { isPending: boolean; error: unknown };
  onSubmit: (run: TaskRun, name: string) => void;
  onClose: () => void;
  /** False for a task that keeps its name. */
  asksName?: boolean;
  timed?: boolean;
  /** An earlier run, whose data, seed and parameters are offered again. */
  earlier?: TaskInfo;
}

/** On which data a task runs, and when: for training, executing and executing again. */
export function RunDialog({
  algorithmName,
  asksName = true,
  timed = false,
  earlier,
  onSubmit,
  ...dialog
}: RunDialogProps): JSX.Element {
  const { t } = useTranslation('evaluations');
  const { zone } = useFormat();
  const { can } = useSource();
  const [name, setName] = useFormState([dialog.title, 'name'], '');
  const [datasetId, setDatasetId] = useFormState(
    [dialog.title, 'datasetId'],
    earlier?.details?.dataset?.id ?? null,
  );
  const [isStored, setStored] = useFormState([dialog.title, 'isStored'], datasetId !== null);
  const range = useRangeDraft(isStored ? null : (earlier?.range ?? null), dialog.title);
  const [isTimed, setTimed] = useFormState([dialog.title, 'isTimed'], timed);
  const [start, setStart] = useFormState([dialog.title, 'start'], '');
  const [seed, setSeed] = useFormState([dialog.title, 'seed'], String(earlier?.details?.seed ?? 0));
  const [problems, setProblems] = useState<RunProblems>({});
  const variants = useVariants({
    form: [dialog.title],
    isChosen: (algorithm) => algorithm.name === algorithmName,
    earlier: earlier?.details,
  });

  const errorOf = (field: keyof RunProblems): string | undefined =>
    problems[field] && t(problems[field], { max: MAX_SEED });
  /** A field's message goes once the field is changed. */
  const editing =
    <Args extends unknown[]>(field: keyof RunProblems, change: (...args: Args) => void) =>
    (...args: Args): void => {
      change(...args);
      setProblems({ ...problems, [field]: undefined });
    };
  const draft = {
    ...range,
    type: editing('range', range.type),
    fill: editing('range', range.fill),
  };
  const submit = (): void => {
    const form = {
      name: asksName ? name : undefined,
      data: isStored ? { datasetId } : { range: range.read() },
      start: isTimed ? start : undefined,
      seed: can('run-details') ? seed : undefined,
    };
    const read = readRunForm(form, serverNow(), zone);
    setProblems(read.problems);
    const chosen = variants.read();
    if (read.run && chosen) onSubmit({ ...read.run, ...Object.values(chosen)[0] }, name);
  };

  return (
    <FormDialog {...dialog} onSubmit={submit} width={560}>
      {asksName && (
        <Field label={t('run.name')} error={errorOf('name')}>
          {(control) => (
            <InputGroup
              {...control}
              autoFocus
              maxLength={100}
              value={name}
              onValueChange={editing('name', setName)}
            />
          )}
        </Field>
      )}
      {can('stored-datasets') && (
        <YesNoChoice name="source" value={isStored} onChange={setStored} />
      )}
      {isStored ? (
        <DatasetChoice
          value={datasetId}
          onChange={editing('dataset', setDatasetId)}
          error={errorOf('dataset')}
        />
      ) : (
        <RangeChoice draft={draft} error={errorOf('range')} />
      )}
      <YesNoChoice name="timing" value={isTimed} onChange={setTimed} />
      <div className="field-pair">
        {isTimed && (
          <Field label={t('run.start')} error={errorOf('start')}>
            {(control) => (
              <TimeInput {...control} value={start} onChange={editing('start', setStart)} />
            )}
          </Field>
        )}
        {can('run-details') && (
          <Field label={t('facts.seed')} error={errorOf('seed')}>
            {(control) => (
              <InputGroup
                {...control}
                inputMode="numeric"
                value={seed}
                onValueChange={editing('seed', setSeed)}
              />
            )}
          </Field>
        )}
      </div>
      {variants.fields}
    </FormDialog>
  );
}
