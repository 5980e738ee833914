import { useState, type JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { useAction } from '../../ui/bridge';
import { FormDialog } from '../../ui/overlays';
import { useSource } from '../../ui/source';
import { SplitChoice } from './SplitChoice';

export function ExamplePackageDialog({ onClose }: { onClose: () => void }): JSX.Element {
  const { t } = useTranslation('algorithms');
  const [isSplit, setSplit] = useState(false);
  const hasRunner = useSource().can('runner');
  const download = useAction('algorithms.download');
  return (
    <FormDialog
      title={t('example.title')}
      submitText={t('example.submit')}
      action={download}
      onSubmit={() =>
        download.mutate(
          { what: isSplit ? 'splitTemplate' : 'unsplitTemplate' },
          { onSuccess: (hasStarted) => hasStarted && onClose() },
        )
      }
      onClose={onClose}
    >
      <p>{t('example.hint')}</p>
      <SplitChoice isSplit={isSplit} onChange={setSplit} />
      {hasRunner && <p className="muted">{t(isSplit ? 'example.asSplit' : 'example.asUnsplit')}</p>}
    </FormDialog>
  );
}
