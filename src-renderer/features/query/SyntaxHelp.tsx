import { PopoverNext } from '@blueprintjs/core';
import type { QuerySignal } from '@contract/query/fields';
import { memo, type JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { Facts } from '../../ui/Facts';
import { IconButton } from '../../ui/IconButton';

const SHARED = {
  wildcard: 'service:cart*',
  attribute: 'http.status:>=500',
  range: 'retries:[1 TO 5]',
  exists: 'user.id:*',
  anywhere: '*:timeout',
};
const EXAMPLES = {
  logs: { words: 'timeout "health check"', either: 'level:(error OR warn)', ...SHARED },
  spans: { names: 'checkout', duration: 'duration:>100ms', failed: 'status:error', ...SHARED },
};

export const SyntaxHelp = memo(function SyntaxHelp({
  signal,
}: {
  signal: QuerySignal;
}): JSX.Element {
  const { t } = useTranslation('query');
  const examples = Object.entries({ ...EXAMPLES[signal], logic: 'a AND (b OR NOT c)' });
  const content = (
    <div className="padded query-help" role="note">
      <Facts rows={examples.map(([name, example]) => [example, t(`help.${name}`)])} />
    </div>
  );
  return (
    <PopoverNext placement="bottom-end" content={content}>
      <IconButton icon="help" label={t('help.title')} />
    </PopoverNext>
  );
});
