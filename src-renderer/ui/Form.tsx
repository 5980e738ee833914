import { FormGroup } from '@blueprintjs/core';
import { useId, type JSX, type KeyboardEvent, type ReactNode } from 'react';

interface FormProps {
  onSubmit: () => void;
  className?: string;
  label?: string;
  children: ReactNode;
}

// Enter also confirms a candidate of an input method, and must not submit then.
function holdEnterWhileComposing(event: KeyboardEvent): void {
  if (event.key === 'Enter' && event.nativeEvent.isComposing) {
    event.preventDefault();
    event.stopPropagation();
  }
}

/** Use for every form and search box. Enter submits. */
export function Form({ onSubmit, className, label, children }: FormProps): JSX.Element {
  return (
    <form
      noValidate
      className={className}
      aria-label={label}
      onKeyDownCapture={holdEnterWhileComposing}
      onSubmit={(event) => {
        event.preventDefault();
        // React passes events up through portals, so a dialog's form would submit its opener's too.
        event.stopPropagation();
        onSubmit();
      }}
    >
      {children}
    </form>
  );
}

/** Spread onto the control of a `Field`. */
export interface ControlProps {
  id: string;
  intent: 'danger' | 'none';
  'aria-invalid': boolean;
  'aria-describedby': string | undefined;
}

interface FieldProps {
  label: string;
  hint?: string;
  error?: string;
  children: (control: ControlProps) => ReactNode;
}

/** A labelled control with its message beside it. */
export function Field({ label, hint, error, children }: FieldProps): JSX.Element {
  const id = useId();
  const intent = error ? 'danger' : 'none';
  const message = error ?? hint;
  const messageId = message ? `${id}-message` : undefined;
  return (
    <FormGroup
      label={label}
      labelFor={id}
      intent={intent}
      helperText={
        message && (
          <span id={messageId} role={error ? 'alert' : undefined}>
            {message}
          </span>
        )
      }
    >
      {children({ id, intent, 'aria-invalid': Boolean(error), 'aria-describedby': messageId })}
    </FormGroup>
  );
}
