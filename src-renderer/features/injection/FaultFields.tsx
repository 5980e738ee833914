import { Checkbox, FormGroup, HTMLSelect, InputGroup, SegmentedControl } from '@blueprintjs/core';
import { effectField, type EffectText } from '@contract/faults/effectFields';
import {
  fieldsOf,
  hasFarEnd,
  kindOf,
  splitKind,
  TEMPLATES,
  typeOfKind,
  type FaultKind,
} from '@contract/faults/faults';
import { findService, kindsOf } from '@contract/faults/inventory';
import { hasServerQuirks } from '@contract/serverQuirks';
import { DAY } from '@contract/time';
import type { JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { Field } from '../../ui/Form';
import { formatTime } from '../../ui/formatting';
import { useSource } from '../../ui/source';
import { TimeInput } from '../../ui/TimeInput';
import { useFormat } from '../../ui/useFormat';
import { repeatOfTiming, type Timing } from './draft';
import type { FieldsProps } from './fieldProps';
import { PodFields } from './PodFields';
import { useFieldHints } from './useFieldHints';

const TIMINGS: Timing[] = ['now', 'asap', 'once', 'daily', 'weekly'];
const DEFAULT_ONE_OFFS = '7';
const A_SUNDAY = Date.UTC(2023, 0, 1, 12);

function TextField(
  props: FieldsProps & { field: EffectText | 'name' | 'duration'; example: string },
): JSX.Element {
  const { field, example, draft, change, errorOf, onLeave } = props;
  const { t } = useTranslation('injection');
  const hint = useFieldHints()(field);
  return (
    <Field label={t(`fields.${field}`)} hint={hint} error={errorOf(field)}>
      {(control) => (
        <InputGroup
          {...control}
          autoFocus={field === 'name'}
          spellCheck={false}
          placeholder={example}
          value={draft[field]}
          onValueChange={(text) => change({ [field]: text })}
          onBlur={() => draft[field] && onLeave(field)}
        />
      )}
    </Field>
  );
}

/** A list where the service states what it has, and else a text. */
function Setting(props: FieldsProps & { field: EffectText }): JSX.Element {
  const { field, draft, inventory, change, errorOf } = props;
  const { t } = useTranslation('injection');
  const { choices, initial } = effectField(field);
  const known = (choices && findService(inventory, draft.app)?.[choices]) ?? [];
  if (known.length === 0) return <TextField {...props} example={initial} />;
  const value = draft[field] || known[0];
  const options = known.includes(draft[field]) || !draft[field] ? known : [draft[field], ...known];
  return (
    <Field label={t(`fields.${field}`)} error={errorOf(field)}>
      {({ intent, ...control }) => (
        <HTMLSelect
          {...control}
          fill
          value={value}
          options={options}
          onChange={({ target }) => change({ [field]: target.value })}
        />
      )}
    </Field>
  );
}

function KindField({ draft, inventory, change, errorOf }: FieldsProps): JSX.Element {
  const { t } = useTranslation('injection');
  const format = useFormat();
  const offered = kindsOf(inventory);
  // The draft's own stays in view, even once it is no longer offered.
  const byCategory = Map.groupBy(
    new Set([...offered, kindOf(draft)]),
    (kind) => TEMPLATES[splitKind(kind).template].category,
  );
  return (
    <Field label={t('fields.template')} error={errorOf('template') ?? errorOf('command')}>
      {({ intent, ...control }) => (
        <HTMLSelect
          {...control}
          fill
          value={kindOf(draft)}
          onChange={({ target }) => change(splitKind(target.value as FaultKind))}
        >
          {[...byCategory].map(([category, kinds]) => (
            <optgroup key={category} label={t(`categories.${category}`)}>
              {kinds.map((kind) => (
                <option key={kind} value={kind} disabled={!offered.includes(kind)}>
                  {format.faultType(typeOfKind(kind))}
                </option>
              ))}
            </optgroup>
          ))}
        </HTMLSelect>
      )}
    </Field>
  );
}

/** AIOpsArena carries a repeat out only once. */
function OneOffFields({ draft, change, errorOf, onLeave }: FieldsProps): JSX.Element {
  const { t } = useTranslation('injection');
  const { times } = draft;
  return (
    <>
      <Checkbox
        label={t('fields.asOneOffs')}
        checked={times !== null}
        onChange={({ target }) => change({ times: target.checked ? DEFAULT_ONE_OFFS : null })}
      />
      {times !== null && (
        <Field label={t('fields.times')} hint={t('hints.times')} error={errorOf('times')}>
          {(control) => (
            <InputGroup
              {...control}
              value={times}
              onValueChange={(text) => change({ times: text })}
              onBlur={() => onLeave('times')}
            />
          )}
        </Field>
      )}
    </>
  );
}

function TimingFields(props: FieldsProps): JSX.Element {
  const { draft, change, errorOf, onLeave } = props;
  const { t } = useTranslation('injection');
  const { zone, language } = useFormat();
  const { can } = useSource();
  const timings = TIMINGS.filter((value) => value !== 'now' || can('inject-now'));
  const { timing } = draft;
  return (
    <>
      <FormGroup label={t('fields.timing')}>
        <SegmentedControl
          fill
          size="small"
          aria-label={t('fields.timing')}
          value={timing}
          options={timings.map((value) => ({ value, label: t(`timings.${value}`) }))}
          onValueChange={(value) => change({ timing: value as Timing })}
        />
      </FormGroup>
      <div className="field-row" onBlur={() => onLeave('time')}>
        {timing === 'weekly' && (
          <Field label={t('fields.weekday')}>
            {({ id }) => (
              <HTMLSelect
                id={id}
                fill
                value={draft.weekday}
                options={Array.from({ length: 7 }, (_, value) => ({
                  value,
                  label: formatTime(A_SUNDAY + value * DAY, 'UTC', language, 'EEEE'),
                }))}
                onChange={({ target }) => change({ weekday: Number(target.value) })}
              />
            )}
          </Field>
        )}
        {timing !== 'now' && timing !== 'asap' && (
          <Field label={t('fields.time', { zone })} error={errorOf('time')}>
            {(control) =>
              timing === 'once' ? (
                <TimeInput
                  {...control}
                  value={draft.dateTime}
                  onChange={(dateTime) => change({ dateTime })}
                />
              ) : (
                <InputGroup
                  {...control}
                  placeholder="09:30"
                  value={draft.clock}
                  onValueChange={(clock) => change({ clock })}
                />
              )
            }
          </Field>
        )}
      </div>
      {hasServerQuirks(can) && repeatOfTiming(timing) !== 'once' && <OneOffFields {...props} />}
    </>
  );
}

export function FaultFields(props: FieldsProps): JSX.Element {
  const { template } = props.draft;
  return (
    <>
      <div className="field-row">
        <TextField {...props} field="name" example="cart-cpu" />
        <KindField {...props} />
      </div>
      <PodFields {...props} end="near" />
      {hasFarEnd(template) && <PodFields {...props} end="far" />}
      <div className="field-row">
        <TextField {...props} field="duration" example="5m" />
        {fieldsOf(template).map((field) => (
          <Setting {...props} key={field} field={field} />
        ))}
      </div>
      <TimingFields {...props} />
    </>
  );
}
