import { Checkbox } from '@blueprintjs/core';
import type { JSX } from 'react';

interface CheckListProps<Value> {
  label: string;
  options: { value: Value; label: string }[];
  chosen: Value[];
  onChange: (chosen: Value[]) => void;
  error?: string;
  disabled?: boolean;
}

/** A labelled group of checkboxes. What is chosen stays in the order of the options. */
export function CheckList<Value extends string | number>({
  label,
  options,
  chosen,
  onChange,
  error,
  disabled,
}: CheckListProps<Value>): JSX.Element {
  const toggle = (toggled: Value): void =>
    onChange(
      options
        .map(({ value }) => value)
        .filter((value) => chosen.includes(value) !== (value === toggled)),
    );
  return (
    <fieldset className="check-list">
      <legend>{label}</legend>
      {options.map((option) => (
        <Checkbox
          key={option.value}
          inline
          label={option.label}
          disabled={disabled}
          checked={chosen.includes(option.value)}
          onChange={() => toggle(option.value)}
        />
      ))}
      {error && <div role="alert">{error}</div>}
    </fieldset>
  );
}
