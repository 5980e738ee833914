import { Radio, RadioGroup } from '@blueprintjs/core';
import type { JSX } from 'react';
import { useTranslation } from 'react-i18next';

export function SplitChoice(props: {
  isSplit: boolean;
  onChange: (isSplit: boolean) => void;
}): JSX.Element {
  const { t } = useTranslation('algorithms');
  return (
    <RadioGroup
      className="either"
      label={t('layout.label')}
      selectedValue={props.isSplit ? 'split' : 'unsplit'}
      onChange={(event) => props.onChange(event.currentTarget.value === 'split')}
    >
      <Radio value="unsplit" label={t('layout.unsplit')} />
      <Radio value="split" label={t('layout.split')} />
    </RadioGroup>
  );
}
