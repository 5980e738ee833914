import type { CallInput, CallName } from '@contract/calls';
import type { JSX, ReactNode } from 'react';
import { FormDialog } from '../../ui/overlays';
import { toast } from '../../ui/toast';
import { useSubmit } from './useSubmit';

interface ConfirmDialogProps<Name extends CallName> {
  call: Name;
  input: CallInput<Name>;
  reloads: CallName[];
  title: string;
  submitText: string;
  doneText: string;
  /** Set when nothing is lost by it. */
  harmless?: boolean;
  onClose: () => void;
  children: ReactNode;
}

export function ConfirmDialog<Name extends CallName>({
  call,
  input,
  reloads,
  doneText,
  harmless,
  ...dialog
}: ConfirmDialogProps<Name>): JSX.Element {
  const announce = (): void => toast.success(doneText);
  const action = useSubmit(call, { reloads, announce, onClose: dialog.onClose });
  return (
    <FormDialog
      {...dialog}
      destructive={!harmless}
      action={action}
      onSubmit={() => action.send(input)}
    />
  );
}
