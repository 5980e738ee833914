import type { JSX } from 'react';
import { copyText } from './commands';
import { IconButton } from './IconButton';

/** `label` says what is copied, such as "Copy trace id". */
export function CopyButton({ text, label }: { text: string; label: string }): JSX.Element {
  return <IconButton icon="duplicate" label={label} onClick={() => copyText(text)} />;
}
