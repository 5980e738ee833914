import { Button, Callout } from '@blueprintjs/core';
import { Failure } from '@contract/failure';
import { kindsOf, type Inventory } from '@contract/faults/inventory';
import { SECOND } from '@contract/time';
import type { JSX, ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { useSource } from '../../ui/source';
import { Empty, Failed, Loading } from '../../ui/states';
import { useFormat } from '../../ui/useFormat';
import { useInventory } from '../../ui/useInventory';

/** Pods come and go while a form is open. */
const REFRESH_INTERVAL = 10 * SECOND;

export const offersFaults = (inventory: Inventory): boolean =>
  kindsOf(inventory).length > 0 && inventory.services.length > 0;

/** Why a lab that did answer could not read its system. */
const outageError = ({ outage }: Partial<Inventory> = {}): Failure | null =>
  outage ? new Failure(outage.failure.code, outage.failure.params) : null;

/** Draws its children once there is something to inject, and keeps them if a later read fails. */
export function InventoryView({
  children,
}: {
  children: (inventory: Inventory) => ReactNode;
}): ReactNode {
  const { t } = useTranslation('injection');
  const { can } = useSource();
  const {
    data,
    error: readError,
    refetch,
  } = useInventory({
    // AIOpsArena's list never changes.
    refetchInterval: can('target') && REFRESH_INTERVAL,
  });
  if (can('read-only')) return <Empty icon="lock" title={t('readOnly')} hint={t('readOnlyHint')} />;
  const error = readError ?? outageError(data);
  if (data && offersFaults(data)) return children(data);
  if (error)
    return <Failed title={t('inventoryFailed')} error={error} retry={() => void refetch()} />;
  if (!data) return <Loading />;
  return (
    <Empty
      icon="cube"
      title={t('noServices')}
      hint={t('noServicesHint')}
      action={<Button icon="refresh" text={t('ui:retry')} onClick={() => void refetch()} />}
    />
  );
}

/** Says that a form shows the services as last known. Draws nothing while they can be read. */
export function StaleInventoryNote(): JSX.Element | null {
  const { t } = useTranslation('injection');
  const format = useFormat();
  const { data, error: readError, dataUpdatedAt, isFetching, refetch } = useInventory();
  const error = readError ?? outageError(data);
  if (!error) return null;
  return (
    <Callout intent="warning" compact role="alert" className="stale-inventory">
      {t('inventoryStale', {
        time: format.time(data?.outage?.readAt ?? dataUpdatedAt, 'HH:mm:ss'),
        reason: format.failure(error),
      })}{' '}
      <Button
        size="small"
        text={t('ui:retry')}
        disabled={isFetching}
        onClick={() => void refetch()}
      />
    </Callout>
  );
}
