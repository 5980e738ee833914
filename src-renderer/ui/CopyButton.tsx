import { Button } from '@blueprintjs/core';
import type { JSX } from 'react';
import { copyText } from './commands';

/** `label` says what is copied, such as "Copy trace id". */
export function CopyButton({ text, label }: { text: string; label: string }): JSX.Element {
  return (
    <Button
      size="small"
      variant="minimal"
      icon="duplicate"
      aria-label={label}
      title={label}
      onClick={() => copyText(text)}
    />
  );
}
