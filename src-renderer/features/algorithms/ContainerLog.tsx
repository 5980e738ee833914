import { InputGroup } from '@blueprintjs/core';
import { useState, type JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { useCall } from '../../ui/bridge';
import { CopyButton } from '../../ui/CopyButton';
import { Failed } from '../../ui/states';
import { wholeBetween } from '../../ui/wholeBetween';
import { LogText } from '../evaluations';

const DEFAULT_LINE_COUNT = 20;
const LOG_POLL_MS = 5000;

export function ContainerLog({ algorithmId }: { algorithmId: number }): JSX.Element {
  const { t } = useTranslation('algorithms');
  const [typed, setTyped] = useState(String(DEFAULT_LINE_COUNT));
  const [lineCount, setLineCount] = useState(DEFAULT_LINE_COUNT);
  const read = (text: string): number | null => wholeBetween(text, 1, Number.MAX_SAFE_INTEGER);
  const isValid = read(typed) !== null;
  const log = useCall(
    'containers.log',
    { algorithmId, lineCount },
    { keepPrevious: true, staleTime: 0, refetchInterval: LOG_POLL_MS },
  );
  const text = log.data?.join('\n');
  return (
    <section className="stack container-log">
      <div className="row">
        <h3 className="title grow">{t('evaluations:log.title')}</h3>
        {!isValid && <span role="alert">{t('badLineCount')}</span>}
        <label className="row">
          {t('lineCount')}
          <InputGroup
            size="small"
            inputMode="numeric"
            intent={isValid ? 'none' : 'danger'}
            aria-invalid={!isValid}
            value={typed}
            onValueChange={(value) => {
              setTyped(value);
              setLineCount(read(value) ?? lineCount);
            }}
          />
        </label>
        <CopyButton text={text ?? ''} label={t('evaluations:log.copy')} />
      </div>
      {log.isError ? (
        <Failed
          title={t('evaluations:log.failed')}
          error={log.error}
          retry={() => void log.refetch()}
        />
      ) : (
        <LogText
          label={t('evaluations:log.title')}
          text={text === undefined ? t('ui:loading') : text || t('evaluations:log.empty')}
        />
      )}
    </section>
  );
}
