import type { JSX } from 'react';
import { DownloadButton } from './DownloadButton';
import { FaultCalendar } from './FaultCalendar';
import { useCalendar } from './useCalendar';

export function FaultCalendarPage(): JSX.Element {
  const calendar = useCalendar();
  return (
    <div className="page">
      <FaultCalendar calendar={calendar} extras={() => <DownloadButton days={calendar.range} />} />
    </div>
  );
}
