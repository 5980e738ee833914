import { Button, Callout } from '@blueprintjs/core';
import type { Choice } from '@contract/evaluation/algorithms';
import type { JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { useCall } from '../../ui/bridge';
import { CheckList } from '../../ui/CheckList';
import { useSource } from '../../ui/source';
import { QueryView } from '../../ui/states';

interface AlgorithmChoiceProps {
  typeId: number;
  /** Those that the record has already. A package can enter again, as another variant. */
  taken?: number[];
  chosen: number[];
  onChange: (ids: number[]) => void;
  error?: string;
}

/** Offers only deployed algorithms, since AIOpsArena silently skips any other. */
export function AlgorithmChoice({ typeId, taken, ...list }: AlgorithmChoiceProps): JSX.Element {
  const { t } = useTranslation('rankings');
  const deployed = useCall('rankings.algorithms', { typeId }, { staleTime: 0 });
  const enabled = useSource().can('runner');
  const known = useCall('algorithms.list', null, { enabled, staleTime: 0 }).data;
  const isUntrained = ({ id }: Choice): boolean =>
    Boolean(known?.some((one) => one.id === id && one.isSplit && one.details?.trained === null));
  const hasVariants = (id: number): boolean =>
    Boolean(
      known?.some((one) => one.id === id && one.details?.versions.length && !one.details.builtIn),
    );

  return (
    <QueryView query={deployed}>
      {(all) => {
        const offered = all.filter(({ id }) => !taken?.includes(id) || hasVariants(id));
        if (offered.length === 0) {
          return (
            <Callout compact intent="warning" role="alert" className="rank-note">
              {t(all.length > 0 ? 'choice.noneLeft' : 'choice.noneDeployed')}
            </Callout>
          );
        }
        const ready = offered.filter((one) => !isUntrained(one)).map(({ id }) => id);
        return (
          <div className="rank-choice">
            <CheckList
              {...list}
              label={t('algorithms')}
              options={offered.map((one) => ({
                value: one.id,
                label: isUntrained(one) ? t('choice.untrained', { name: one.name }) : one.name,
              }))}
            />
            {ready.length > 1 && (
              <Button
                size="small"
                variant="outlined"
                text={t('choice.all')}
                onClick={() => list.onChange([...new Set([...ready, ...list.chosen])])}
              />
            )}
          </div>
        );
      }}
    </QueryView>
  );
}
