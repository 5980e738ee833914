import { CHANNELS } from '@contract/app/bridge';
import { Failure, toResult } from '@contract/failure';
import { ipcMain, type BrowserWindow, type IpcMainEvent, type IpcMainInvokeEvent } from 'electron';
import { z } from 'zod';
import { logFailure } from './log';
import { APP_ORIGIN } from './window';

const droppedPaths = z.array(z.string().min(1)).min(1);

/** Answers a call that nothing has checked yet. */
export type Dispatch = (name: unknown, input: unknown) => Promise<unknown>;

/** The one door from the window into main. It checks who is asking, and `dispatch` what. */
export function answerCalls(
  window: BrowserWindow,
  dispatch: Dispatch,
  onDrop: (paths: string[]) => void,
): void {
  const isOurPage = ({ senderFrame }: IpcMainEvent | IpcMainInvokeEvent): boolean =>
    !window.isDestroyed() &&
    senderFrame === window.webContents.mainFrame &&
    senderFrame.origin === APP_ORIGIN;

  const answer = async (
    event: IpcMainInvokeEvent,
    name: unknown,
    input: unknown,
  ): Promise<unknown> => {
    if (!isOurPage(event)) throw new Failure('invalid-input', { reason: 'unknown sender' });
    return dispatch(name, input);
  };

  ipcMain.handle(CHANNELS.call, (event, name: unknown, input: unknown) =>
    toResult(() =>
      answer(event, name, input).catch((error: unknown) => {
        logFailure(typeof name === 'string' ? name : 'An unknown call', error);
        throw error;
      }),
    ),
  );

  ipcMain.on(CHANNELS.drop, (event, paths: unknown) => {
    const checked = droppedPaths.safeParse(paths);
    if (isOurPage(event) && checked.success) onDrop(checked.data);
  });
}
