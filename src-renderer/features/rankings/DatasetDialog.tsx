import { Button, Callout, HTMLSelect, InputGroup, Radio, RadioGroup } from '@blueprintjs/core';
import type { Archive } from '@contract/telemetry/archive';
import { useRef, useState, type JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { useCall } from '../../ui/bridge';
import { Field } from '../../ui/Form';
import { FormDialog } from '../../ui/overlays';
import { liveBounds } from '../../ui/range';
import { useRangeDraft } from '../../ui/RangeFields';
import { serverNow, useSource } from '../../ui/source';
import { FailureNote } from '../../ui/states';
import { toast } from '../../ui/toast';
import { useFormat } from '../../ui/useFormat';
import { useFormState } from '../../ui/useFormState';
import { useSubmit } from '../../ui/useSubmit';
import { RangeChoice } from '../evaluations';
import { RANKING_READS, useDatasets } from './reads';

const MAX_NAME_LENGTH = 100;

interface ArchiveChoiceProps {
  archives: Archive[] | undefined;
  chosen: Archive | undefined;
  onChange: (id: string) => void;
  error?: string;
}

function ArchiveChoice({ archives, chosen, onChange, error }: ArchiveChoiceProps): JSX.Element {
  const { t } = useTranslation('rankings');
  const format = useFormat();
  const { range, faults } = chosen?.summary ?? {};
  const about = range
    ? t('evaluations:run.aboutDataset', { range: format.range(range), count: faults?.length })
    : undefined;
  return (
    <>
      <Field
        label={t('dataset.archive')}
        hint={archives?.length === 0 ? t('dataset.noArchives') : about}
        error={error}
      >
        {({ intent, ...control }) => (
          <HTMLSelect
            {...control}
            fill
            value={chosen?.id ?? ''}
            options={[
              { value: '', label: t('evaluations:choose'), disabled: true },
              ...(archives ?? []).map(({ id, name }) => ({ value: id, label: name })),
            ]}
            onChange={(event) => onChange(event.target.value)}
          />
        )}
      </Field>
      {faults?.length === 0 && (
        <Callout compact intent="warning" className="rank-note">
          {t('dataset.noFaults')}
        </Callout>
      )}
    </>
  );
}

interface DatasetDialogProps {
  /** The archive that another screen asked to rank algorithms on. */
  archiveId: string | null;
  /** An archive is added in order to be ranked on, so its evaluation is offered next. */
  onEvaluate: (datasetId: number | null) => void;
  onClose: () => void;
}

export function DatasetDialog({ onEvaluate, onClose, ...props }: DatasetDialogProps): JSX.Element {
  const { t } = useTranslation('rankings');
  const takesArchives = useSource().can('stored-datasets');
  const [origin, setOrigin] = useFormState(
    ['dataset', props.archiveId, 'origin'],
    props.archiveId === null ? 'window' : 'archive',
  );
  const [archiveId, setArchiveId] = useFormState(
    ['dataset', props.archiveId, 'archiveId'],
    props.archiveId,
  );
  const [typedName, setName] = useFormState<string | undefined>(
    ['dataset', props.archiveId, 'typedName'],
    undefined,
  );
  const [problems, setProblems] = useState<Partial<Record<'name' | 'source', string>>>({});
  const draft = useRangeDraft(null, 'dataset');
  const datasets = useDatasets().data ?? [];
  const library = useCall('archives.list', null, { enabled: takesArchives, staleTime: 0 });

  const isArchive = origin === 'archive';
  const archive = isArchive ? library.data?.find(({ id }) => id === archiveId) : undefined;
  const name = typedName ?? archive?.name.replace(/\.zip$/i, '').slice(0, MAX_NAME_LENGTH) ?? '';
  const twin = archive && datasets.find(({ details }) => details?.archiveId === archive.id);

  const announce = (): void => toast.success(t('dataset.queued'));
  const freeze = useSubmit('datasets.freeze', { reloads: RANKING_READS, announce, onClose });
  const uploadedId = useRef<number>(null);
  const upload = useSubmit('datasets.import', {
    reloads: RANKING_READS,
    announce: (datasetId) => {
      uploadedId.current = datasetId;
      announce();
    },
    onClose: () => onEvaluate(uploadedId.current),
  });

  const submit = (): void => {
    const found: typeof problems = {};
    if (name.trim() === '') found.name = 'ui:required';
    // AIOpsArena accepts a repeated name, and fails the data set a minute later.
    else if (datasets.some((one) => one.name === name.trim())) found.name = 'dataset.nameTaken';
    const range = isArchive ? null : draft.read();
    const bounds = liveBounds(serverNow());
    if (isArchive && !archive) found.source = 'ui:required';
    if (range && (range.start < bounds.start || range.end > bounds.end)) {
      found.source = 'evaluations:run.outOfBounds';
    }
    setProblems(found);
    if (Object.keys(found).length > 0) return;
    if (archive) upload.send({ name, archiveId: archive.id });
    else if (range) freeze.send({ name, range });
  };
  const errorOf = (field: keyof typeof problems): string | undefined =>
    problems[field] && t(problems[field]);

  return (
    <FormDialog
      title={t('dataset.add')}
      submitText={t('add')}
      action={isArchive ? upload : freeze}
      failedText={t('dataset.failed')}
      onSubmit={submit}
      onClose={onClose}
      width={560}
    >
      <Field label={t('dataset.name')} error={errorOf('name')}>
        {(control) => (
          <InputGroup
            {...control}
            autoFocus
            maxLength={MAX_NAME_LENGTH}
            value={name}
            onValueChange={setName}
          />
        )}
      </Field>
      {takesArchives && (
        <RadioGroup
          inline
          className="either"
          label={t('dataset.origin')}
          selectedValue={origin}
          onChange={(event) => {
            setOrigin(event.currentTarget.value);
            setProblems({});
          }}
        >
          <Radio value="window" label={t('evaluations:run.source.no')} />
          <Radio value="archive" label={t('dataset.fromArchive')} />
        </RadioGroup>
      )}
      {isArchive ? (
        <>
          <ArchiveChoice
            archives={library.data}
            chosen={archive}
            onChange={setArchiveId}
            error={errorOf('source')}
          />
          <FailureNote error={library.error} />
        </>
      ) : (
        <RangeChoice draft={draft} error={errorOf('source')} />
      )}
      {twin && (
        <Callout compact icon="info-sign" className="rank-note">
          <div className="row">
            <span className="grow">{t('dataset.twin', { name: twin.name })}</span>
            <Button size="small" text={t('dataset.useTwin')} onClick={() => onEvaluate(twin.id)} />
          </div>
        </Callout>
      )}
    </FormDialog>
  );
}
