import { Button, ButtonGroup, Callout } from '@blueprintjs/core';
import { leftOut } from '@contract/faults/campaignPlan';
import {
  faultsOf,
  labelOf,
  slotWindow,
  type CampaignSpec,
  type Plan,
  type Slot,
} from '@contract/faults/campaigns';
import { faultEnd, hasFarEnd, splitKind, TEMPLATES, type Fault } from '@contract/faults/faults';
import {
  findService,
  isHittable,
  needsFarEnd,
  peersOf,
  type Inventory,
} from '@contract/faults/inventory';
import { namespaceWarning } from '@contract/faults/faultWarnings';
import { lackOfRoom } from '@contract/faults/savedFault';
import { SECOND, seconds } from '@contract/time';
import { useState, type JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { lengthOf } from '../../ui/range';
import { useSource } from '../../ui/source';
import { useFormat } from '../../ui/useFormat';
import {
  addDays,
  dayOf,
  expectedFirings,
  spanOfDays,
  TimeGrid,
  useSavedFaults,
  type Calendar,
  type Firing,
} from '../calendar';
import { BlastSummary, shortList, useServerPast } from '../injection';

const OVERLAPS_NAMED = 3;

interface PlanPreviewProps {
  spec: CampaignSpec;
  plan: Plan;
  inventory: Inventory;
  calendar: Calendar;
}

const meets = (slot: Slot, fault: Fault): boolean =>
  fault.start < slotWindow(slot).end && faultEnd(fault) > slot.start;

function Overlaps({ plan, others }: { plan: Plan; others: Fault[] }): JSX.Element {
  const { t } = useTranslation('campaigns');
  const format = useFormat();
  const met = others.filter((other) => plan.slots.some((slot) => meets(slot, other)));
  if (met.length === 0) return <span className="muted">{t('injection:preview.noOverlap')}</span>;
  const count = plan.slots.filter((slot) => met.some((other) => meets(slot, other))).length;
  const names = met
    .slice(0, OVERLAPS_NAMED)
    .map(({ name = '', start }) => `${name} (${format.time(start, 'MM-dd HH:mm')})`);
  if (met.length > OVERLAPS_NAMED) names.push(`+${met.length - OVERLAPS_NAMED}`);
  return (
    <Callout intent="warning" compact>
      {t('preview.overlaps', { count, names: names.join(', ') })}
    </Callout>
  );
}

/** What would keep the server from carrying the plan out. */
function BlockerNote({ count }: { count: number }): JSX.Element | null {
  const format = useFormat();
  const server = useServerPast();
  const held = useSavedFaults().data?.length ?? 0;
  const lack = server ? null : lackOfRoom(count, held);
  const namespace = server?.unreachableNamespace;
  if (!lack && !namespace) return null;
  return (
    <Callout intent="warning" compact>
      {namespace ? namespaceWarning(namespace)[format.language] : format.failure(lack)}
    </Callout>
  );
}

function Caveats({ spec, inventory }: Pick<PlanPreviewProps, 'spec' | 'inventory'>): JSX.Element[] {
  const { t } = useTranslation('campaigns');
  const { can } = useSource();
  const templates = spec.templates.map((kind) => splitKind(kind).template);
  const hasHttp = templates.some((template) => TEMPLATES[template].category === 'http');
  const assumed = spec.services.filter((service) => findService(inventory, service)?.isAssumed);
  const unlinked = spec.services.filter(
    (service) => isHittable(inventory, service) && peersOf(inventory, service).length === 0,
  );
  const caveats = [
    ...leftOut(spec, inventory).map(([reason, services]) =>
      reason === 'no-http'
        ? t('preview.noHttp', { services: shortList(services) })
        : t('preview.leftOut', {
            reason: t(`injection:obstacles.${reason}`),
            services: shortList(services),
          }),
    ),
    assumed.length > 0 && t('preview.assumed', { services: shortList(assumed) }),
    templates.some(hasFarEnd) &&
      !needsFarEnd(inventory) &&
      unlinked.length > 0 &&
      t('preview.allTraffic', { services: shortList(unlinked) }),
    hasHttp && !can('complete-history') && t('preview.httpUnlabelled'),
    // A server starts a fault up to a minute late, and the system needs another to settle.
    spec.coolDown < 120 && t('preview.shortCoolDown'),
  ];
  return caveats
    .filter((caveat) => caveat !== false)
    .map((caveat) => (
      <span key={caveat} className="muted">
        {caveat}
      </span>
    ));
}

/** The plan on the calendar, a day at a time, beside the faults that the server already holds. */
export function PlanPreview({ spec, plan, inventory, calendar }: PlanPreviewProps): JSX.Element {
  const { t } = useTranslation('campaigns');
  const format = useFormat();
  const saved = useSavedFaults();
  const [chosen, choose] = useState('');
  const [first, last] = [dayOf(spec.start, format.zone), dayOf(plan.range.end, format.zone)];
  const day = chosen >= first && chosen <= last ? chosen : first;

  const others = (saved.data ?? []).flatMap((fault) => expectedFirings(fault, plan.range));
  const control = { type: 'control', service: '', pods: [] };
  const firings: Firing[] = [
    ...plan.slots.map((slot) => labelOf(slot) ?? { ...control, ...slot }),
    ...others,
  ].map((fault, index) => ({
    ...fault,
    state: 'scheduled',
    ...(index >= plan.slots.length && {
      service: t('preview.existing', { name: fault.service }),
      isBackground: true,
    }),
  }));
  const faults = faultsOf(plan);
  const ignore = (): void => undefined;
  return (
    <>
      <div className="padded stack plan-facts">
        <div className="row">
          <span className="grow">
            <strong>
              {t('faults', { count: faults.length })} · {t('controls', { count: spec.controls })} ·{' '}
              {format.length(seconds(lengthOf(plan.range) / SECOND))}
            </strong>{' '}
            <span className="muted">{format.range(plan.range)}</span>
          </span>
          {first !== last && (
            <ButtonGroup variant="minimal" size="small">
              <Button
                icon="chevron-left"
                aria-label={t('calendar:previous.day')}
                disabled={day === first}
                onClick={() => choose(addDays(day, -1))}
              />
              <Button
                icon="chevron-right"
                aria-label={t('calendar:next.day')}
                disabled={day === last}
                onClick={() => choose(addDays(day, 1))}
              />
            </ButtonGroup>
          )}
        </div>
        <BlastSummary inventory={inventory} hits={faults} />
        <BlockerNote count={faults.length} />
        {saved.isError ? (
          <Callout intent="warning" compact>
            {t('preview.overlapsUnknown', { reason: format.failure(saved.error) })}
          </Callout>
        ) : (
          saved.data && <Overlaps plan={plan} others={others} />
        )}
        {others.length > 0 && <span className="muted">{t('preview.hatched')}</span>}
        <Caveats spec={spec} inventory={inventory} />
      </div>
      <TimeGrid
        key={spec.start}
        calendar={{
          ...calendar,
          view: 'day',
          day,
          days: [day],
          range: spanOfDays(day, day, format.zone),
          origin: spec.start,
          show: ignore,
        }}
        firings={firings}
        isLoading={false}
        onOpen={ignore}
        onDelete={ignore}
      />
    </>
  );
}
