import { Tag, type IconName, type Intent } from '@blueprintjs/core';
import type { Medal } from '@contract/scores';
import type { JSX } from 'react';
import { useTranslation } from 'react-i18next';

/** A disc of the medal's colour, which never stands without its name. */
export function MedalName({ medal }: { medal: Medal }): JSX.Element {
  const { t } = useTranslation('rankings');
  return (
    <span className="rank-medal" data-medal={medal} title={t(`medals.${medal}.meaning`)}>
      {t(`medals.${medal}.name`)}
    </span>
  );
}

export type Trust = 'blind' | 'sighted' | 'selfReported';

const TRUST: Record<Trust, { icon: IconName; intent: Intent }> = {
  blind: { icon: 'eye-off', intent: 'success' },
  sighted: { icon: 'eye-open', intent: 'warning' },
  selfReported: { icon: 'warning-sign', intent: 'warning' },
};

export function TrustTag({ trust }: { trust: Trust }): JSX.Element {
  const { t } = useTranslation('evaluations');
  return (
    <Tag minimal {...TRUST[trust]} htmlTitle={t(`marks.${trust}.meaning`)}>
      {t(`marks.${trust}.name`)}
    </Tag>
  );
}
