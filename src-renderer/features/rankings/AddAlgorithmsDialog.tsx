import type { EvaluationRecord } from '@contract/evaluation/leaderboard';
import { useState, type JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { FormDialog } from '../../ui/overlays';
import { toast } from '../../ui/toast';
import { useFormState } from '../../ui/useFormState';
import { useSubmit } from '../../ui/useSubmit';
import { useVariants } from '../variants';
import { AlgorithmChoice } from './AlgorithmChoice';
import { RANKING_READS } from './reads';

interface AddAlgorithmsDialogProps {
  typeId: number;
  record: EvaluationRecord;
  onClose: () => void;
}

export function AddAlgorithmsDialog(props: AddAlgorithmsDialogProps): JSX.Element {
  const { typeId, record, onClose } = props;
  const { t } = useTranslation('rankings');
  const [algorithmIds, setAlgorithmIds] = useFormState<number[]>(
    ['record', record.id, 'algorithmIds'],
    [],
  );
  const [wasSubmitted, setSubmitted] = useState(false);
  const variantForm = useVariants({
    form: ['record', record.id],
    isChosen: ({ id }) => algorithmIds.includes(id),
    sweeps: true,
  });
  const announce = (): void => toast.success(t('evaluation.queued'));
  const add = useSubmit('records.addAlgorithms', { reloads: RANKING_READS, announce, onClose });
  const submit = (): void => {
    setSubmitted(true);
    const variants = variantForm.read();
    if (variants && algorithmIds.length > 0)
      add.send({ recordId: record.id, algorithmIds, variants });
  };
  return (
    <FormDialog
      title={t('addAlgorithms.named', { name: record.name })}
      submitText={t('add')}
      action={add}
      failedText={t('addAlgorithms.failed')}
      onSubmit={submit}
      onClose={onClose}
    >
      <AlgorithmChoice
        typeId={typeId}
        taken={record.algorithmIds}
        chosen={algorithmIds}
        onChange={setAlgorithmIds}
        error={wasSubmitted && algorithmIds.length === 0 ? t('choice.required') : undefined}
      />
      {variantForm.fields}
    </FormDialog>
  );
}
