import type { CallInput, CallName, CallOutput } from '@contract/calls';

/** A function for each call of the table, or of one part of it. Inputs are already validated. */
export type Handlers<Table = Record<CallName, unknown>> = {
  [Name in keyof Table & CallName]: (
    input: CallInput<Name>,
  ) => CallOutput<Name> | Promise<CallOutput<Name>>;
};
