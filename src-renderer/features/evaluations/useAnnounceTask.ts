import { useTranslation } from 'react-i18next';
import { useNavigate } from 'react-router-dom';
import { useSource } from '../../ui/source';
import { toast } from '../../ui/toast';
import { resultLink } from './status';

/** Says that a task was queued, and offers to follow it. */
export function useAnnounceTask(): (taskId: number) => void {
  const { t } = useTranslation('evaluations');
  const navigate = useNavigate();
  const mayFollow = useSource().may('evaluateData');
  return (taskId) => {
    const follow = (): void => void navigate(resultLink(taskId));
    if (mayFollow) toast.offer(t('run.queued'), t('run.follow'), follow);
    else toast.success(t('run.queued'));
  };
}
