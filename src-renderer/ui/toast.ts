import { OverlayToaster, type ToastProps, type Toaster } from '@blueprintjs/core';
import { describeFailure, hasCode, toFailureData } from '@contract/failure';
import { currentAppState } from './appState';

const TOAST_MS = 3000;
const LONG_TOAST_MS = 5000;

let toaster: Promise<Toaster> | undefined;

/** A toast replaces an earlier one with the same key, so a repeated message shows once. */
function show(message: string, props: Omit<ToastProps, 'message'>, key = message): void {
  toaster ??= OverlayToaster.create({ position: 'bottom', maxToasts: 3 });
  void toaster.then((ready) =>
    ready.show({ message, timeout: TOAST_MS, isCloseButtonShown: false, ...props }, key),
  );
}

/** Toasts follow what the user did. A read never shows one for success. */
export const toast = {
  notice: (message: string, key?: string): void => show(message, { icon: 'info-sign' }, key),
  success: (message: string, key?: string): void =>
    show(message, { intent: 'success', icon: 'tick' }, key),
  /** A success with a next step, which stays long enough to take it. */
  offer: (message: string, text: string, onClick: () => void): void =>
    show(message, {
      intent: 'success',
      icon: 'tick',
      timeout: LONG_TOAST_MS,
      action: { text, onClick },
    }),
  error: (message: string, key?: string): void =>
    show(message, { intent: 'danger', icon: 'error', timeout: LONG_TOAST_MS }, key),
  failure(error: unknown): void {
    if (hasCode(error, 'cancelled')) return;
    toast.error(describeFailure(toFailureData(error), currentAppState().preferences.language));
  },
};
