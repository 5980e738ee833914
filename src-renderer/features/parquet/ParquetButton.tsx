import { Button, Radio, RadioGroup } from '@blueprintjs/core';
import { isUntimed, LEDGERS } from '@contract/telemetry/archive';
import { TELEMETRY_SIGNALS, type TelemetrySignal } from '@contract/telemetry/gaps';
import { memo, useState, type JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { useAction } from '../../ui/bridge';
import { FormDialog } from '../../ui/overlays';
import { useSource } from '../../ui/source';
import { useFormat } from '../../ui/useFormat';
import { useRange } from '../../ui/useRange';

/** `signal` is what the tab shows, and is offered first. */
export const ParquetButton = memo(function ParquetButton({
  signal,
}: {
  signal?: string;
}): JSX.Element {
  const { t } = useTranslation('parquet');
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button
        icon="export"
        aria-label={t('title')}
        title={t('title')}
        onClick={() => setOpen(true)}
      />
      {isOpen && <ParquetDialog offered={signal} onClose={() => setOpen(false)} />}
    </>
  );
});

function ParquetDialog({
  offered,
  onClose,
}: {
  offered?: string;
  onClose: () => void;
}): JSX.Element {
  const { t } = useTranslation('parquet');
  const format = useFormat();
  const { ref: source, archive, can } = useSource();
  const { searchRange } = useRange();
  // A relative range moves on while the dialog is open.
  const [range] = useState(searchRange);
  const present = TELEMETRY_SIGNALS.filter((one) =>
    archive ? archive.summary[LEDGERS[one]].kept > 0 : !can(`no-${one}`),
  );
  const [signal, setSignal] = useState(
    present.find((one) => one === offered) ?? present[0] ?? 'logs',
  );
  const [whole, setWhole] = useState(isUntimed(archive));
  const save = useAction('parquet.save');
  return (
    <FormDialog
      title={t('title')}
      submitText={t('submit')}
      width={460}
      action={save}
      onSubmit={() =>
        save.mutate({ source, signal, range, whole }, { onSuccess: (began) => began && onClose() })
      }
      onClose={onClose}
    >
      <div className="stack">
        <p className="muted">{t('about')}</p>
        <RadioGroup
          inline
          label={t('signal')}
          selectedValue={signal}
          onChange={({ currentTarget }) => setSignal(currentTarget.value as TelemetrySignal)}
        >
          {TELEMETRY_SIGNALS.map((one) => (
            <Radio
              key={one}
              value={one}
              label={t(`signals.${one}`)}
              disabled={!present.includes(one)}
            />
          ))}
        </RadioGroup>
        <RadioGroup
          label={t('rows')}
          selectedValue={whole ? 'whole' : 'range'}
          onChange={({ currentTarget }) => setWhole(currentTarget.value === 'whole')}
        >
          {!isUntimed(archive) && <Radio value="range" label={format.range(range)} />}
          {archive && <Radio value="whole" label={t('whole')} />}
        </RadioGroup>
      </div>
    </FormDialog>
  );
}
