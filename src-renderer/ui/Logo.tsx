import type { JSX } from 'react';
import icon from '../../resources/icons/icon.svg?inline';

export function Logo({ size }: { size: number }): JSX.Element {
  return <img src={icon} width={size} height={size} alt="" style={{ flex: 'none' }} />;
}
