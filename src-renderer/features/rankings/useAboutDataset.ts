import { describeFailure } from '@contract/failure';
import type { Dataset } from '@contract/evaluation/leaderboard';
import { useTranslation } from 'react-i18next';
import { useFormat } from '../../ui/useFormat';

/** What a data set holds, in a line. AIOpsArena says only who made it. */
export function useAboutDataset(): (dataset: Dataset) => string {
  const { t } = useTranslation('rankings');
  const format = useFormat();
  return ({ details, createdBy, createdAt }) => {
    if (details?.failure) return describeFailure(details.failure, format.language);
    if (!details?.range)
      return t('dataset.madeBy', { name: createdBy, time: format.time(createdAt) });
    const range = format.range(details.range);
    const { faultCount: count } = details;
    return count === null ? range : t('evaluations:run.aboutDataset', { range, count });
  };
}
