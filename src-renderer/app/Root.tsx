import { Callout, Button, Classes } from '@blueprintjs/core';
import { describeFailure } from '@contract/failure';
import {
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useState,
  type JSX,
  type ReactNode,
} from 'react';
import { useTranslation } from 'react-i18next';
import { Outlet, useNavigate } from 'react-router-dom';
import { PendingImportDialog } from '../features/archives';
import { GameDayBar } from '../features/gameday';
import { useJobs, useJobToasts } from '../features/jobs';
import { useAppState, useIsDark } from '../ui/appState';
import { useAppEvents } from '../ui/bridge';
import { run } from '../ui/commands';
import { PATHS } from '../ui/links';
import { toast } from '../ui/toast';
import { CommandPalette } from './CommandPalette';
import { DropZone } from './DropZone';
import './shell.css';

/** However an import began (menu, drop, command line), its progress and result show on Archives. */
function useFollowImports(): void {
  const navigate = useNavigate();
  const newest = useJobs().find(({ kind }) => kind === 'import');
  const running = newest?.state === 'running' ? newest.id : undefined;
  const { openedAt, awaited } = useAppState().archive ?? {};
  const showArchives = useEffectEvent(() => {
    if (!window.location.hash.startsWith(`#${PATHS.archives}`)) void navigate(PATHS.archives);
  });
  useEffect(() => {
    if (running !== undefined) showArchives();
  }, [running]);
  const [openAtStart] = useState(openedAt);
  // One that is opened during its import goes straight to the signal that was asked for.
  const showOpened = useEffectEvent(() => !awaited && showArchives());
  useEffect(() => {
    if (openedAt !== undefined && openedAt !== openAtStart) showOpened();
  }, [openedAt, openAtStart]);
}

function Notices(): ReactNode {
  const { t } = useTranslation('ui');
  const { notices, preferences } = useAppState();
  if (notices.length === 0) return null;
  return (
    <Callout intent="warning" compact className="shell-notice" role="alert">
      <div className="row">
        <span className="grow">
          {notices.map((notice) => describeFailure(notice, preferences.language)).join(' ')}
        </span>
        <Button size="small" text={t('close')} onClick={() => run('app.dismissNotices', null)} />
      </div>
    </Callout>
  );
}

/** Apart from `Root`, since whatever navigates is drawn again at every change of the address. */
function Listeners(): null {
  const navigate = useNavigate();
  const { language } = useAppState().preferences;
  useJobToasts();
  useFollowImports();
  useAppEvents((event) => {
    if (event.type === 'failure') toast.error(describeFailure(event.failure, language));
    if (event.type === 'menu' && event.command === 'back') void navigate(-1);
    if (event.type === 'menu' && event.command === 'forward') void navigate(1);
  });
  return null;
}

/** What holds on every screen, signed in or not. */
export function Root(): JSX.Element {
  const isDark = useIsDark();
  useLayoutEffect(() => void document.body.classList.toggle(Classes.DARK, isDark), [isDark]);
  return (
    <DropZone>
      <GameDayBar />
      <Notices />
      <Outlet />
      <CommandPalette />
      <PendingImportDialog />
      <Listeners />
    </DropZone>
  );
}
