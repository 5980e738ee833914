import { app, dialog } from 'electron';

/** Ends the app, which would otherwise hold the single-instance lock with no working window. */
export function failToStart(error: unknown): void {
  // The texts may be among what failed to load.
  dialog.showErrorBox('Arena Workstation cannot start / 无法启动', String(error));
  app.exit(1);
}
