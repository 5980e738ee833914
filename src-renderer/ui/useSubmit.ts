import type { CallInput, CallName, CallOutput } from '@contract/calls';
import { useEffect, useRef } from 'react';
import { useAction } from './bridge';
import { toast } from './toast';

interface SubmitOptions<Name extends CallName> {
  reloads: CallName[];
  announce: (output: CallOutput<Name>) => void;
  onClose: () => void;
}

export interface Submission<Name extends CallName> {
  isPending: boolean;
  error: unknown;
  send: (input: CallInput<Name>) => void;
}

/** What a dialog submits. An image builds for minutes, so the outcome is told even once it is closed. */
export function useSubmit<Name extends CallName>(
  name: Name,
  { reloads, announce, onClose }: SubmitOptions<Name>,
): Submission<Name> {
  const { isPending, error, mutateAsync } = useAction(name, { reloads });
  const isOpen = useRef(false);
  useEffect(() => {
    isOpen.current = true;
    return () => {
      isOpen.current = false;
    };
  }, []);
  const send = (input: CallInput<Name>): void => {
    mutateAsync(input).then(
      (output) => {
        announce(output);
        if (isOpen.current) onClose();
      },
      (failure: unknown) => {
        if (!isOpen.current) toast.failure(failure);
      },
    );
  };
  return { isPending, error, send };
}
