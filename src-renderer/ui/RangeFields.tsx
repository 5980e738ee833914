import { timeRange, type TimeRange } from '@contract/time';
import { useState, type JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { Field } from './Form';
import { parseWallTime } from './formatting';
import { TimeInput } from './TimeInput';
import { useFormat } from './useFormat';
import { useFormState } from './useFormState';

type End = 'start' | 'end';

export interface RangeDraft {
  texts: Record<End, string>;
  errors: Partial<Record<End, string>>;
  type: (end: End, text: string) => void;
  fill: (range: TimeRange) => void;
  /** The typed range, or null once its messages are beside the fields. */
  read: () => TimeRange | null;
}

/** The state behind `RangeFields`. In a named `form`, it survives an expired sign-in. */
export function useRangeDraft(initial: TimeRange | null, form?: string): RangeDraft {
  const { t } = useTranslation('ui');
  const format = useFormat();
  // The fields show whole seconds, so the end is rounded up to keep the last rows in.
  const show = (range: TimeRange | null): RangeDraft['texts'] => ({
    start: range ? format.time(range.start) : '',
    end: range ? format.time(Math.ceil(range.end / 1000) * 1000) : '',
  });
  const [texts, setTexts] = useFormState(form ? [form, 'range'] : null, show(initial));
  const [errors, setErrors] = useState<RangeDraft['errors']>({});

  return {
    texts,
    errors,
    type: (end, text) => setTexts({ ...texts, [end]: text }),
    fill: (range) => {
      setTexts(show(range));
      setErrors({});
    },
    read: () => {
      const start = parseWallTime(texts.start, format.zone);
      const end = parseWallTime(texts.end, format.zone);
      const unreadable = (text: string): string =>
        t(text.trim() ? 'picker.invalid' : 'range.incomplete');
      if (start === null || end === null) {
        setErrors({
          start: start === null ? unreadable(texts.start) : undefined,
          end: end === null ? unreadable(texts.end) : undefined,
        });
        return null;
      }
      setErrors(start < end ? {} : { end: t('range.backwards') });
      return start < end ? timeRange(start, end) : null;
    },
  };
}

export function RangeFields({
  draft,
  within,
}: {
  draft: RangeDraft;
  within?: TimeRange;
}): JSX.Element {
  const { t } = useTranslation('ui');
  return (
    <>
      {(['start', 'end'] as const).map((end) => (
        <Field key={end} label={t(`range.${end}`)} error={draft.errors[end]}>
          {(control) => (
            <TimeInput
              {...control}
              value={draft.texts[end]}
              within={within}
              onChange={(text) => draft.type(end, text)}
            />
          )}
        </Field>
      ))}
    </>
  );
}
