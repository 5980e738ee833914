import type { CallInput, CallName } from '@contract/calls';
import type { JSX, ReactNode } from 'react';
import { FormDialog } from './overlays';
import { toast } from './toast';
import { useSubmit } from './useSubmit';

interface ConfirmDialogProps<Name extends CallName> {
  call: Name;
  input: CallInput<Name>;
  reloads?: CallName[];
  title: string;
  submitText: string;
  /** The toast. Left out where the page shows the change at once. */
  doneText?: string;
  failedText?: string;
  /** Set when nothing is lost by it. */
  harmless?: boolean;
  /** In place of `onClose`, after a success. */
  onDone?: () => void;
  onClose: () => void;
  children: ReactNode;
}

export function ConfirmDialog<Name extends CallName>({
  call,
  input,
  reloads = [],
  doneText,
  harmless,
  onDone,
  ...dialog
}: ConfirmDialogProps<Name>): JSX.Element {
  const announce = (): void => {
    if (doneText) toast.success(doneText);
  };
  const action = useSubmit(call, { reloads, announce, onClose: onDone ?? dialog.onClose });
  return (
    <FormDialog
      {...dialog}
      destructive={!harmless}
      action={action}
      onSubmit={() => action.send(input)}
    />
  );
}
