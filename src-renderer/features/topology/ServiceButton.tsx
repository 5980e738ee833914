import type { JSX, ReactNode } from 'react';
import { serviceColor } from '../../ui/palette';

interface ServiceButtonProps {
  name: string;
  onSelect: (name: string) => void;
  children?: ReactNode;
}

export function ServiceButton({ name, onSelect, children }: ServiceButtonProps): JSX.Element {
  return (
    <button type="button" className="plain-button service-button" onClick={() => onSelect(name)}>
      <span className="swatch" style={{ background: serviceColor(name) }} />
      <span className="clip" title={name}>
        {name}
      </span>
      {children}
    </button>
  );
}
