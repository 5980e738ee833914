import type { CallInput, CallName, CallOutput } from '@contract/calls';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useTranslation } from 'react-i18next';
import { callQuery, useAction } from '../../ui/bridge';
import { useSource } from '../../ui/source';
import { toast } from '../../ui/toast';
import type { Submission } from '../../ui/useSubmit';
import { SAMPLE_ROLES, SAMPLE_USERS } from './sample';

const SAMPLES = { 'users.list': SAMPLE_USERS, 'roles.list': SAMPLE_ROLES };

export const useIsSample = (): boolean => !useSource().can('user-management');

export function useDirectory<Name extends keyof typeof SAMPLES>(
  name: Name,
): UseQueryResult<CallOutput<Name>> {
  const sample = {
    queryKey: [name, 'sample'],
    queryFn: () => Promise.resolve(SAMPLES[name] as CallOutput<Name>),
  };
  const real: typeof sample = callQuery(name, null as CallInput<Name>) as typeof sample;
  return useQuery(useIsSample() ? sample : real);
}

/** What a dialog submits. On the sample it makes no call, and says so. */
export function useChange<Name extends CallName>(name: Name, onDone: () => void): Submission<Name> {
  const { t } = useTranslation('users');
  const isSample = useIsSample();
  const { isPending, error, mutate } = useAction(name, { reloads: ['users.list', 'roles.list'] });
  const onSuccess = (): void => {
    if (isSample) toast.notice(t('sampleUnchanged'));
    else toast.success(t(name.endsWith('.delete') ? 'deleted' : 'saved'));
    onDone();
  };
  return {
    isPending,
    error,
    send: (input) => (isSample ? onSuccess() : mutate(input, { onSuccess })),
  };
}
