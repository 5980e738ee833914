import { AnchorButton, Button, Callout } from '@blueprintjs/core';
import type { SavedView } from '@contract/app/savedView';
import { isUntimed } from '@contract/telemetry/archive';
import { TELEMETRY_SIGNALS, type TelemetrySignal } from '@contract/telemetry/gaps';
import { gapsOfArchive, type Signal } from '@contract/telemetry/manifest';
import { LIVE_SEARCH_LIMIT } from '@contract/telemetry/source';
import { MINUTE, type TimeRange } from '@contract/time';
import { useCallback, useEffect, useMemo, useState, type JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { Outlet, useLocation } from 'react-router-dom';
import { useTimeZone } from '../../ui/appState';
import { Gaps } from '../../ui/incomplete/Gaps';
import { PATHS } from '../../ui/links';
import { liveBounds, rangeToParams, widen } from '../../ui/range';
import { Redirect } from '../../ui/Redirect';
import { lastText, resolveRange } from '../../ui/relativeRange';
import { serverNow, useSource } from '../../ui/source';
import { Empty, Loading } from '../../ui/states';
import { useFormat } from '../../ui/useFormat';
import { nowOf, RangeContext, type SharedRange } from '../../ui/useRange';
import { ProbeStrip } from '../gameday';
import { ParquetButton } from '../parquet';
import { DownloadDialog } from './DownloadDialog';
import { RangePicker } from './RangePicker';
import { RefreshControl } from './RefreshControl';
import { filtersIn, rangeToSave, searchOf, stillHasData } from './savedView';
import { TabArea } from './TabArea';
import { TabLink } from './TabLink';
import { TABS } from './tabs';
import { useIsForeignAddress, useSavedView, type SaveView } from './useSavedView';
import { paramsAsOfNow, useSharedRange } from './useSharedRange';
import { useWholeRange } from './useWholeRange';
import './monitor.css';

/**
 * Views open as they were left, or else where the data is: an archive at its own time, a server at
 * its last 15 minutes. What the address itself states comes first.
 */
function GoToView({ view, search }: { view: SavedView; search: string }): JSX.Element {
  const source = useSource();
  const zone = useTimeZone();
  const { pathname } = useLocation();
  const whole = source.archive?.summary.range;
  const to = useMemo(() => {
    const params = new URLSearchParams(search);
    const stated = { from: params.get('from') ?? '', to: params.get('to') ?? '' };
    const saved = view.range && stillHasData(view.range, whole ?? liveBounds(serverNow()));
    const range =
      [stated, saved ? view.range : null].find(
        (text) => text && resolveRange(text, nowOf(source), zone),
      ) ?? (whole ? rangeToParams(whole) : lastText(LIVE_SEARCH_LIMIT));
    for (const name of ['from', 'to', 'now']) params.delete(name);
    const filters = search === '' ? view.tabs[pathname] : params.toString();
    return `${pathname}?${searchOf(paramsAsOfNow(range, source), filters)}`;
  }, [view, search, pathname, source, whole, zone]);
  return <Redirect to={to} />;
}

function NeedsTimes(): JSX.Element {
  const { t } = useTranslation('monitor');
  return (
    <Empty
      icon="time"
      title={t('untimed.title')}
      hint={t('untimed.hint')}
      action={<AnchorButton text={t('untimed.logs')} href={`#${PATHS.logs}`} />}
    />
  );
}

function NoSection({ signal }: { signal: TelemetrySignal }): JSX.Element {
  const { t } = useTranslation('incomplete');
  return (
    <Empty
      icon="disable"
      title={t(`absent.${signal}`)}
      hint={t('absent.hint', { section: signal })}
    />
  );
}

export function MonitorLayout(): JSX.Element {
  const { search } = useLocation();
  const isForeign = useIsForeignAddress();
  const shared = useSharedRange();
  const [view, saveView] = useSavedView();
  if (!view) return <Loading />;
  if (!shared || isForeign) return <GoToView view={view} search={isForeign ? '' : search} />;
  return <Monitor shared={shared} view={view} saveView={saveView} />;
}

interface MonitorProps {
  shared: SharedRange;
  view: SavedView;
  saveView: SaveView;
}

function Monitor({ shared, view, saveView }: MonitorProps): JSX.Element {
  const { t } = useTranslation('monitor');
  const format = useFormat();
  const { archive, can } = useSource();
  const { pathname, search } = useLocation();
  const [saving, setSaving] = useState<{ signal: Signal | 'all'; range: TimeRange } | null>(null);
  const { range, searchRange, params } = shared;
  const filters = filtersIn(pathname, search);
  const { isWhole, isOutgrown } = useWholeRange(params);
  useEffect(
    () =>
      saveView((before) => ({
        ...before,
        range: isWhole ? null : rangeToSave(params),
        tabs: { ...before.tabs, [pathname]: filters },
      })),
    [saveView, params, isWhole, pathname, filters],
  );

  const tab = TABS.find(({ path }) => path === pathname);
  const signal = tab?.download;
  const absent = TELEMETRY_SIGNALS.find((one) => one === signal && can(`no-${one}`));
  const margin = tab?.margin;
  const saveWindow = useCallback(
    (chosen: TimeRange) =>
      setSaving({ signal: 'all', range: margin ? widen(chosen, margin, serverNow()) : chosen }),
    [margin],
  );

  return (
    <RangeContext value={shared}>
      <div className="monitor-bar">
        <nav className="tab-links" aria-label={t('tabs.label')}>
          {TABS.map((one) => (
            <TabLink
              key={one.name}
              tab={one}
              filters={view.tabs[one.path]}
              isOutgrown={isOutgrown}
            />
          ))}
        </nav>
        <span className="grow" />
        {isUntimed(archive) && <span className="muted">{t('untimed.range')}</span>}
        {tab?.shortcuts && !isUntimed(archive) && (
          <RangePicker shortcuts={tab.shortcuts} limited={tab.limited} onSaveWindow={saveWindow} />
        )}
        {!archive && (
          <RefreshControl
            chosen={view.refresh}
            isCheap={tab?.isCheap}
            onChoose={(refresh) => saveView((before) => ({ ...before, refresh }))}
          />
        )}
        {!archive && signal && !absent && (
          <Button
            icon="download"
            className="monitor-action"
            text={t('download.button')}
            title={t('download.button')}
            onClick={() => setSaving({ signal, range })}
          />
        )}
        {!archive && (
          <Button
            icon="floppy-disk"
            className="monitor-action"
            text={t('saveWindow')}
            title={t('saveWindow')}
            onClick={() => saveWindow(range)}
          />
        )}
        {signal && !absent && !archive?.awaited && <ParquetButton signal={signal} />}
      </div>
      {/* The evidence page draws them on its own timeline. */}
      {tab?.shortcuts && tab.path !== PATHS.evidence && (
        <ProbeStrip range={tab.limited ? searchRange : range} />
      )}
      {tab?.limited && searchRange.start !== range.start && (
        <Callout intent="primary" compact className="monitor-notice" role="status">
          {t('limits.clamped', {
            minutes: LIVE_SEARCH_LIMIT / MINUTE,
            range: format.range(searchRange),
          })}
        </Callout>
      )}
      {/* The evidence page lists them itself, since its report must. */}
      {archive && pathname !== PATHS.evidence && (
        <Gaps isSaved gaps={gapsOfArchive(archive.summary)} />
      )}
      {absent ? (
        <NoSection signal={absent} />
      ) : isUntimed(archive) && !tab?.worksUntimed ? (
        <NeedsTimes />
      ) : (
        <TabArea>
          <Outlet />
        </TabArea>
      )}
      {saving && <DownloadDialog {...saving} onClose={() => setSaving(null)} />}
    </RangeContext>
  );
}
