import type { CallInput, CallName } from '@contract/calls';
import i18next from 'i18next';
import { invoke } from './bridge';
import { toast } from './toast';

/** Makes a call from a button or menu that has no place of its own to show a failure. */
export function run<Name extends CallName>(name: Name, input: CallInput<Name>): void {
  invoke(name, input).catch((error: unknown) => toast.failure(error));
}

export function copyText(text: string): void {
  invoke('app.copy', { text }).then(
    () => toast.success(i18next.t('ui:copied')),
    (error: unknown) => toast.failure(error),
  );
}
