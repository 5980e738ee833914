import { calls, isCallName } from '@contract/calls';
import { Failure } from '@contract/failure';
import type { Handlers } from './handlers/types';
import type { Dispatch } from './ipc';

/** Gives each call of the table to its handler, once its input has passed the call's schema. */
export const dispatchTo =
  (handlers: Handlers): Dispatch =>
  async (name, input) => {
    if (!isCallName(name)) throw new Failure('invalid-input', { reason: 'unknown call' });
    const checked = calls[name].input.safeParse(input);
    if (!checked.success) {
      const reason = checked.error.issues
        .map(({ path, message }) => `${path.join('.')} ${message}`)
        .join('; ');
      throw new Failure('invalid-input', { reason });
    }
    return await (handlers[name] as (input: unknown) => unknown)(checked.data);
  };
