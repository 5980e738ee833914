import { Button, ButtonGroup, Callout, PopoverNext } from '@blueprintjs/core';
import { LIVE_HISTORY, LIVE_SEARCH_LIMIT } from '@contract/telemetry/source';
import { DAY, MINUTE, SECOND, seconds, timeRange, type TimeRange } from '@contract/time';
import { memo, useState, type JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { Form } from '../../ui/Form';
import { keepWithin, lengthOf, liveBounds, rangeToParams } from '../../ui/range';
import { RangeFields, useRangeDraft } from '../../ui/RangeFields';
import { isLast, lastText, relativeText } from '../../ui/relativeRange';
import { serverNow, useSource } from '../../ui/source';
import { useFormat } from '../../ui/useFormat';
import { nowOf, useRange } from '../../ui/useRange';

interface RangePickerProps {
  shortcuts: number[];
  limited?: boolean;
  onSaveWindow: (range: TimeRange) => void;
}

function RangeForm(props: RangePickerProps & { onDone: () => void }): JSX.Element {
  const { t } = useTranslation('monitor');
  const format = useFormat();
  const source = useSource();
  const { archive } = source;
  const { range, params, setRange, setRangeText } = useRange();
  const draft = useRangeDraft(range, undefined, {
    from: relativeText(params.from),
    to: relativeText(params.to),
  });
  const [refused, setRefused] = useState<{ message: string; range: TimeRange } | null>(null);
  const whole = archive?.summary.range;

  const pastLimit = (typed: TimeRange): string | null => {
    if (archive) return null;
    const { start, end } = liveBounds(serverNow());
    if (typed.start < start - SECOND || typed.end > end + SECOND)
      return t('limits.history', { days: LIVE_HISTORY / DAY });
    const tooLong = props.limited && lengthOf(typed) > LIVE_SEARCH_LIMIT;
    return tooLong ? t('limits.length', { minutes: LIVE_SEARCH_LIMIT / MINUTE }) : null;
  };
  const closing = (act: () => void) => () => {
    act();
    props.onDone();
  };
  const submit = (): void => {
    const typed = draft.read(nowOf(source));
    const message = typed && pastLimit(typed);
    setRefused(typed && message ? { message, range: typed } : null);
    if (!typed || message) return;
    const { from, to } = rangeToParams(typed);
    const { start, end } = draft.texts;
    setRangeText({ from: relativeText(start) ?? from, to: relativeText(end) ?? to });
    props.onDone();
  };

  return (
    <div className="range-popover">
      <Form className="range-form" label={t('range.label')} onSubmit={submit}>
        <RangeFields draft={draft} within={archive ? undefined : liveBounds(serverNow())} />
        <p className="muted">{t(archive ? 'range.hintArchive' : 'range.hint')}</p>
        {refused && (
          <Callout intent="warning" compact role="alert">
            <p>{refused.message}</p>
            <Button
              size="small"
              text={t('saveWindow')}
              onClick={closing(() => props.onSaveWindow(refused.range))}
            />
          </Callout>
        )}
        <Button type="submit" intent="primary" icon="search" text={t('range.search')} />
      </Form>
      <div className="range-shortcuts">
        {whole && (
          <Button
            variant="minimal"
            alignText="start"
            text={t('range.whole')}
            onClick={closing(() => setRange(whole))}
          />
        )}
        {props.shortcuts.map((length) => (
          <Button
            key={length}
            variant="minimal"
            alignText="start"
            text={t('range.last', { length: format.length(seconds(length / 1000)) })}
            onClick={closing(() => setRangeText(lastText(length)))}
          />
        ))}
      </div>
    </div>
  );
}

export const RangePicker = memo(function RangePicker(props: RangePickerProps): JSX.Element {
  const { t } = useTranslation('monitor');
  const format = useFormat();
  const { archive } = useSource();
  const { range, params, setRange } = useRange();
  const [isOpen, setOpen] = useState(false);
  const length = lengthOf(range);

  const move = (
    name: string,
    icon: 'chevron-left' | 'chevron-right' | 'zoom-out',
    byStart: number,
    byEnd: number,
  ): JSX.Element => (
    <Button
      icon={icon}
      aria-label={t(`range.${name}`)}
      title={t(`range.${name}`)}
      onClick={() => {
        const half = Math.max(length / 2, SECOND);
        const moved = timeRange(
          Math.max(0, range.start + byStart * half),
          range.end + byEnd * half,
        );
        setRange(archive ? moved : keepWithin(moved, liveBounds(serverNow())));
      }}
    />
  );
  const text = isLast(params)
    ? t('range.lastUntil', {
        length: format.length(seconds(length / SECOND)),
        time: format.time(range.end, archive ? undefined : 'HH:mm:ss'),
      })
    : format.range(range);

  return (
    <ButtonGroup className="range-picker">
      {move('earlier', 'chevron-left', -1, -1)}
      <PopoverNext
        isOpen={isOpen}
        onInteraction={setOpen}
        placement="bottom-end"
        content={<RangeForm {...props} onDone={() => setOpen(false)} />}
      >
        <Button
          icon="time"
          endIcon="caret-down"
          ellipsizeText
          aria-label={`${t('range.label')}: ${text}`}
          title={format.range(range)}
          text={text}
        />
      </PopoverNext>
      {move('later', 'chevron-right', 1, 1)}
      {move('zoomOut', 'zoom-out', -1, 1)}
    </ButtonGroup>
  );
});
