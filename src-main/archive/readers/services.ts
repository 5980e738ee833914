import { POD_SUFFIX } from '@contract/shop';

/** SQL for what `serviceOf` does. */
export const serviceSql = (pod: string): string =>
  `(CASE WHEN contains(${pod}, '-') THEN regexp_replace(${pod}, '${POD_SUFFIX.source}', '') ELSE ${pod} END)`;
