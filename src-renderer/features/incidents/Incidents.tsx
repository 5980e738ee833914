import { Button, Callout } from '@blueprintjs/core';
import { describeScan, type Scan } from '@contract/evidence/incidents';
import { hasCode } from '@contract/failure';
import type { Archive } from '@contract/telemetry/archive';
import type { SourceRef } from '@contract/telemetry/source';
import { useQuery } from '@tanstack/react-query';
import { useRef, type JSX, type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { callQuery } from '../../ui/bridge';
import { FailureNote } from '../../ui/states';
import { useFormat } from '../../ui/useFormat';
import { usePaged } from '../../ui/usePaged';
import { JobProgress, useJobs } from '../jobs';
import { IncidentTable } from './IncidentTable';

function ScanResult({ scan, source }: { scan: Scan; source: SourceRef }): JSX.Element {
  const { language } = useFormat();
  const { incidents, scanned } = scan;
  const [shown, pager] = usePaged(incidents);
  const note = describeScan(scan, language);
  if (incidents.length === 0 && scanned.length === 0) {
    return (
      <Callout intent="warning" compact>
        {note}
      </Callout>
    );
  }
  return (
    <>
      {incidents.length > 0 && <IncidentTable source={source} incidents={shown} />}
      {pager}
      <span className="muted">{note}</span>
    </>
  );
}

/** Offers to scan an archive, and lists what was found. One without labels is scanned at once. */
export function Incidents({ archive }: { archive: Archive }): ReactNode {
  const { t } = useTranslation('incidents');
  const source: SourceRef = { kind: 'archive', id: archive.id };
  const { range, faults } = archive.summary;
  const scan = useQuery({
    ...callQuery('incidents.scan', { source }),
    enabled: range !== null && faults.length === 0,
    staleTime: Infinity,
    // A scan that was cancelled stays so on the next page.
    retryOnMount: false,
  });
  const job = useJobs().find(({ kind, subject }) => kind === 'scan' && subject === archive.name);
  const section = useRef<HTMLElement>(null);
  if (!range) return null;

  function start(): void {
    // The button is about to go.
    section.current?.focus();
    void scan.refetch();
  }

  return (
    <section
      ref={section}
      tabIndex={-1}
      className="stack"
      aria-label={t('title')}
      aria-busy={scan.isFetching}
    >
      {scan.data && (
        <>
          <h3 className="title">{t('title')}</h3>
          <ScanResult key={archive.id} scan={scan.data} source={source} />
        </>
      )}
      {scan.isFetching && job && <JobProgress job={job} />}
      {!scan.data && !scan.isFetching && (
        <>
          {!hasCode(scan.error, 'cancelled') && <FailureNote error={scan.error} />}
          <div className="row">
            <Button
              className="unbroken"
              size="small"
              icon="search"
              text={t('find')}
              onClick={start}
            />
            <span className="muted">{t('hint')}</span>
          </div>
        </>
      )}
    </section>
  );
}
