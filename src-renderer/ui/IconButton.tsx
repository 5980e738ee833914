import { Button, type ButtonProps } from '@blueprintjs/core';
import type { JSX } from 'react';

/** A small button without text. `label` is both its name and its tooltip. */
export function IconButton({ label, ...button }: ButtonProps & { label: string }): JSX.Element {
  return <Button size="small" variant="minimal" aria-label={label} title={label} {...button} />;
}
