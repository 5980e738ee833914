import { Icon } from '@blueprintjs/core';
import { isUntimed } from '@contract/telemetry/archive';
import { MAX_LOG_ROWS, type LogRow } from '@contract/telemetry/logs';
import type { Note } from '@contract/evidence/notes';
import {
  memo,
  useEffect,
  useEffectEvent,
  useId,
  useMemo,
  type CSSProperties,
  type JSX,
  type KeyboardEvent,
} from 'react';
import { useTranslation } from 'react-i18next';
import { useNavigate } from 'react-router-dom';
import { DATE_TIME_MILLIS, formatCount } from '../../ui/formatting';
import { useRefreshHold } from '../../ui/refreshHold';
import { useSource } from '../../ui/source';
import { Failed } from '../../ui/states';
import { useFormat, type Format } from '../../ui/useFormat';
import { useUrlParams } from '../../ui/useUrlParams';
import { Message, NamedLevel, useNoteOf } from './cells';
import { MIN_READ, READ_STEP, usePlace, useRows, type RowListProps } from './rowList';
import { clamp, ROW_HEIGHT } from './scrollScale';
import { traceLinkOf } from './traceLink';
import { useRowScroll } from './useRowScroll';

const COLUMNS = ['time', 'level', 'pod'];
const LEAD_CHARACTERS = 50;
const TRACE_MARK = 'log-trace-mark';

interface CellsProps {
  row: LogRow;
  cells: (string | null)[] | undefined;
  note: Note | undefined;
  traceTitle: string;
  levelName: string;
  format: Format;
  timePattern: string;
}

// Without hooks of its own, since a leap of the scroll bar mounts a screenful at once.
const Cells = memo(function Cells(props: CellsProps): JSX.Element {
  const { row, cells, note, traceTitle, levelName, format, timePattern } = props;
  return (
    <>
      <span role="gridcell" className="mono muted">
        {format.time(row.time, timePattern)}
      </span>
      <span role="gridcell">
        <NamedLevel level={row.level} name={levelName} />
      </span>
      <span role="gridcell" title={row.pod}>
        {row.pod}
      </span>
      {cells?.map((cell, index) => (
        <span key={index} role="gridcell" className="mono" title={cell ?? undefined}>
          {cell ?? '–'}
        </span>
      ))}
      <span role="gridcell" className="mono log-message">
        <span className="grow clip">
          <Message row={row} note={note} lead={LEAD_CHARACTERS} />
        </span>
        {row.traceId !== null && (
          <span role="img" aria-label={traceTitle} title={traceTitle} className={TRACE_MARK}>
            <Icon icon="gantt-chart" size={12} />
          </span>
        )}
      </span>
    </>
  );
});

/** Any number of rows in one list. Only those in view are drawn, and only those near them read. */
export function ScrollingRows(props: RowListProps): JSX.Element {
  const { total, filter } = props.search;
  const { t } = useTranslation('logs');
  const format = useFormat();
  const noteOf = useNoteOf();
  const isOneDay = useMemo(() => {
    const dayOf = (time: number): string => format.time(time, 'yyyyMMdd');
    return dayOf(filter.range.start) === dayOf(filter.range.end);
  }, [format, filter.range]);
  const timeStyle = isUntimed(useSource().archive) ? 'log-no-times' : isOneDay ? 'log-one-day' : '';
  const id = useId();
  const navigate = useNavigate();
  const [wantedTop, setTop] = usePlace(props, 0);
  const [cursor, setCursor] = usePlace(props, 0);
  const moveTo = (next: number): void => {
    if (next > 0) props.onLeaveStart();
    setTop(next);
  };
  const { ref, viewHeight, scale, onScroll } = useRowScroll(total, wantedTop, moveTo);
  const top = Math.min(wantedTop, scale.lastTop);
  useRefreshHold(top > 0);
  const first = Math.floor(top);
  const end = Math.min(total, Math.ceil(top + viewHeight / ROW_HEIGHT));
  const active = first + clamp(cursor - first, end - first - 1);

  // One read at a time, so that dragging the bar does not queue up every place it passes.
  const wantedOffset = Math.max(0, Math.floor(first / READ_STEP) - 1) * READ_STEP;
  const [offset, setOffset] = usePlace(props, 0);
  const limit = Math.max(
    MIN_READ,
    (Math.ceil(viewHeight / ROW_HEIGHT / READ_STEP) + 3) * READ_STEP,
  );
  const read = useRows(props, offset, Math.min(limit, MAX_LOG_ROWS));
  if (offset !== wantedOffset && !read.isFetching) setOffset(wantedOffset);
  const rowAt = (index: number): LogRow | undefined => read.data?.rows[index - read.data.offset];

  const open = (index: number): void => {
    const row = rowAt(index);
    setCursor(index);
    if (row) props.onOpen(row.position);
  };
  const openTrace = (index: number): void => {
    const row = rowAt(index);
    const link = row && traceLinkOf(row, filter.range);
    if (link) void navigate(link);
  };
  const select = (index: number): void => {
    setCursor(index);
    moveTo(scale.reveal(index, top));
  };
  // The list keeps up with someone who steps from row to row in the details.
  const opened = useUrlParams()[0].get('row');
  const selectOpened = useEffectEvent(() => {
    const found = read.data?.rows.findIndex(({ position }) => String(position) === opened) ?? -1;
    if (read.data && found >= 0) select(read.data.offset + found);
  });
  useEffect(() => selectOpened(), [opened]);
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key.length === 1 && (event.ctrlKey || event.metaKey)) return;
    const page = Math.max(1, Math.floor(viewHeight / ROW_HEIGHT) - 1);
    const moves: Record<string, number> = {
      ArrowUp: active - 1,
      ArrowDown: active + 1,
      k: active - 1,
      j: active + 1,
      PageUp: active - page,
      PageDown: active + page,
      Home: 0,
      End: total - 1,
    };
    const move = moves[event.key];
    if (event.key === 'Enter') open(active);
    if (event.key === 't') openTrace(active);
    if (move === undefined) return;
    event.preventDefault();
    select(clamp(move, total - 1));
  };

  // The last answer stays while a column is added, and would not fit the new heads.
  const cellsAt = (index: number): (string | null)[] | undefined => {
    const cells = read.data?.cells[index - read.data.offset];
    return (cells?.length ?? 0) === props.columns.length ? cells : props.columns.map(() => '');
  };
  const fieldColumns = {
    '--field-columns': 'minmax(0, 1fr) '.repeat(props.columns.length) || undefined,
  };
  const traceTitle = t('openTrace');
  const loading = `${t('ui:loading')}…`;
  const line = (index: number): JSX.Element => {
    const row = rowAt(index);
    return (
      <div
        key={index}
        id={`${id}-${index}`}
        role="row"
        className="log-line"
        style={{ height: ROW_HEIGHT }}
        aria-rowindex={index + 1}
        aria-selected={index === active}
        onClick={({ target }) => {
          if ((target as Element).closest(`.${TRACE_MARK}`)) openTrace(index);
          // A drag that selects text is not a click on the row.
          else if (getSelection()?.type !== 'Range') open(index);
        }}
      >
        {row ? (
          <Cells
            row={row}
            cells={cellsAt(index)}
            note={noteOf(row)}
            traceTitle={traceTitle}
            levelName={t(`levels.${row.level}`)}
            format={format}
            timePattern={isOneDay ? 'HH:mm:ss.SSS' : DATE_TIME_MILLIS}
          />
        ) : (
          <span role="gridcell" className="muted">
            {loading}
          </span>
        )}
      </div>
    );
  };

  return (
    <div className={`stack grow log-list ${timeStyle}`} style={fieldColumns as CSSProperties}>
      <div className="log-line log-line-head" aria-hidden>
        {COLUMNS.map((column) => (
          <span key={column}>{t(`columns.${column}`)}</span>
        ))}
        {props.columns.map((field) => (
          <span key={field} title={field}>
            {field}
          </span>
        ))}
        <span>{t('columns.message')}</span>
      </div>
      {read.isError && <Failed error={read.error} retry={() => void read.refetch()} />}
      <div
        ref={ref}
        role="grid"
        tabIndex={0}
        hidden={read.isError}
        className="grow log-scroller"
        aria-label={t('rows')}
        aria-rowcount={total}
        aria-busy={read.isFetching}
        aria-activedescendant={end > first ? `${id}-${active}` : undefined}
        onScroll={onScroll}
        onKeyDown={onKeyDown}
      >
        <div style={{ height: scale.height }}>
          <div className="log-view" style={{ height: Math.min(viewHeight, scale.height) }}>
            <div style={{ marginTop: (first - top) * ROW_HEIGHT }}>
              {Array.from({ length: end - first }, (_, n) => line(first + n))}
            </div>
          </div>
        </div>
      </div>
      <div className="log-results-foot muted">
        <span className="grow clip">{t('keys')}</span>
        {t('inView', { first: formatCount(first + 1), last: formatCount(end) })}
      </div>
    </div>
  );
}
