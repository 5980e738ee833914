import { Button, Checkbox } from '@blueprintjs/core';
import type { KubernetesSection } from '@contract/targets/kubernetes';
import type { JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { invoke, useCall } from '../../../ui/bridge';
import { CheckList } from '../../../ui/CheckList';
import { FailureNote } from '../../../ui/states';
import { useGuarded } from '../useGuarded';
import { useTargetDraft } from './draft';
import { Choice, NOTATIONS, PathField, Section, TextField } from './fields';
import type { Path } from './members';
import { Offers } from './Offers';
import { useClusterPath } from './sections';

export function ClusterFields({ path }: { path: Path }): JSX.Element {
  const { t } = useTranslation('targets');
  const draft = useTargetDraft();
  const { kubeconfig, context, namespaces } = draft.get(path) as KubernetesSection;
  const cluster = { id: draft.id, kubeconfig, context };
  const summary = useCall('targets.contexts', { id: draft.id, kubeconfig }, { staleTime: 0 });
  const contexts = summary.data?.contexts ?? [];
  const chosen = contexts.find(({ name }) => name === (context ?? summary.data?.currentContext));
  const listing = useGuarded((input: typeof cluster, consent) =>
    invoke('targets.namespaces', { ...input, consent }),
  );
  const search = useGuarded((input: typeof cluster & { namespaces: string[] }, consent) =>
    invoke('targets.discover', { ...input, consent }),
  );
  /** An answer holds only for the cluster that was asked. */
  const isOfThisCluster = (asked?: typeof cluster): boolean =>
    asked !== undefined && asked.kubeconfig === kubeconfig && asked.context === context;
  const listed = isOfThisCluster(listing.input) ? listing : undefined;
  const searched = isOfThisCluster(search.input) ? search : undefined;
  const names = new Set([...contexts.map(({ name }) => name), ...(context ? [context] : [])]);

  return (
    <>
      <div className="field-pair">
        <PathField path={[...path, 'kubeconfig']} label="Kubeconfig" placeholder="~/.kube/config" />
        <Choice
          label={t('cluster.context')}
          hint={chosen?.server}
          value={context ?? ''}
          options={[
            ['', t('cluster.currentContext')],
            ...[...names].map((name): [string, string] => [name, name]),
          ]}
          onChange={(name) => draft.set([...path, 'context'], name || undefined)}
        />
      </div>
      <TextField
        path={[...path, 'namespaces']}
        empty={[]}
        notation={NOTATIONS.names}
        label={t('cluster.namespaces')}
        hint={t(listed?.value === null ? 'cluster.unlisted' : 'cluster.namespacesHint')}
        placeholder={chosen?.namespace ?? undefined}
      />
      {listed?.value && (
        <div className="target-namespaces">
          <CheckList
            label={t('cluster.listed')}
            options={[...new Set([...listed.value, ...namespaces])].map((value) => ({
              value,
              label: value,
            }))}
            chosen={namespaces}
            onChange={(next) => draft.set([...path, 'namespaces'], next)}
          />
        </div>
      )}
      <div className="stack">
        <div className="row">
          <Button
            icon="list"
            text={t('cluster.list')}
            aria-label={t('cluster.list')}
            loading={listing.isPending}
            onClick={() => listing.start(cluster)}
          />
          <Button
            icon="search"
            text={t('cluster.find')}
            aria-label={t('cluster.find')}
            disabled={namespaces.length === 0}
            loading={search.isPending}
            onClick={() => search.start({ ...cluster, namespaces })}
          />
        </div>
        <FailureNote error={summary.error ?? searched?.error ?? listed?.error} />
        {searched?.value && <Offers found={searched.value} />}
      </div>
      {listing.dialog}
      {search.dialog}
    </>
  );
}

export function ClusterSection(): JSX.Element {
  const { t } = useTranslation('targets');
  const draft = useTargetDraft();
  const path = useClusterPath();
  return (
    <Section title={t('sections.kubernetes')}>
      <Checkbox
        label={t('cluster.use')}
        checked={path !== null}
        disabled={path?.[0] === 'faults'}
        onChange={() => draft.set(['kubernetes'], path ? undefined : { namespaces: [] })}
      />
      {path && <ClusterFields path={path} />}
    </Section>
  );
}
