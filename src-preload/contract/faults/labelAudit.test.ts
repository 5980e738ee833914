import { expect, test } from 'vitest';
import { labelOf } from './campaigns';
import { auditLabels, restoredLabels } from './labelAudit';
import { shopPlan } from '../testing/campaigns';

const slotsOf = (changes, state = 'scheduled') =>
  shopPlan({ services: ['cartservice'], ...changes }).slots.map((slot) => ({
    ...slot,
    state,
  }));
/** As AIOpsArena records it: late, and without a name. */
const recordOf = (slot, changes = {}) => {
  const { name, ...label } = labelOf(slot);
  return { ...label, start: slot.start + 40_000, ...changes };
};
const audit = (slots, recorded, changes = {}) =>
  auditLabels({ slots, recorded, now: Infinity, lacksHttp: true, ...changes });
const statuses = (...args) => audit(...args).map(({ status }) => status);

test('a record confirms one slot, by its time, type and pods', () => {
  const slots = slotsOf({ templates: ['cpu'], repeats: 2, coolDown: 0 });
  expect(statuses(slots, [recordOf(slots[1], { start: slots[1].start })]).sort()).toEqual([
    'missing',
    'recorded',
  ]);
  for (const other of [{ type: 'memory' }, { pods: ['frontend-0'] }, { name: 'other' }]) {
    expect(statuses([slots[0]], [recordOf(slots[0], other)])).toEqual(['missing', 'unplanned']);
  }
  const late = recordOf(slots[0], { start: slots[0].start + 121_000 });
  expect(statuses([slots[0]], [late])).toEqual(['missing', 'unplanned']);
});

test('a record that was cut short or hit fewer pods says so', () => {
  const slots = slotsOf({ templates: ['cpu'] });
  const differences = (changes) => audit(slots, [recordOf(slots[0], changes)])[0].differences;
  expect(differences({})).toEqual([]);
  expect(differences({ duration: 20, pods: ['cartservice-1'] })).toEqual(['pods', 'duration']);
});

test('a fault is not missing while it may still start', () => {
  const slots = slotsOf({ templates: ['cpu'] });
  const after = (millis) => statuses(slots, [], { now: slots[0].start + millis })[0];
  expect([-1, 119_000, 120_000].map(after)).toEqual(['upcoming', 'upcoming', 'missing']);
});

test('only an HTTP fault that was sent and came due is restored, and only where labels lack it', () => {
  const http = { templates: ['http-delay'] };
  const slots = slotsOf(http);
  const restored = (...args) => restoredLabels(audit(...args));
  const labels = [{ ...labelOf(slots[0]), unconfirmed: true }];
  expect(restored(slots, [])).toEqual(labels);
  expect(restored(slotsOf(http, 'removed'), [])).toEqual(labels);
  for (const state of ['waiting', 'missed', 'cancelled']) {
    expect(restored(slotsOf(http, state), [])).toEqual([]);
  }
  expect(restored(slots, [], { now: slots[0].start - 1 })).toEqual([]);
  expect(restored(slots, [], { lacksHttp: false })).toEqual([]);
  expect(restored(slots, labels)).toEqual([]);
  expect(restored(slotsOf({ templates: ['cpu'] }), [])).toEqual([]);
});

test('overlaps count for controls too, but not for faults that only touch or never ran', () => {
  const [slot] = slotsOf({ templates: ['cpu'] });
  const stranger = (offset) => recordOf(slot, { type: 'loss', start: slot.start + offset });
  const overlaps = (...args) => audit(...args).map((row) => row.overlaps.length);
  expect(overlaps([{ ...slot, fault: null }], [stranger(59_000)])).toEqual([1, 0]);
  expect(overlaps([{ ...slot, state: 'cancelled' }], [stranger(1)])).toEqual([0, 0]);
  expect(overlaps(null, [stranger(0), stranger(30_000), stranger(90_000)])).toEqual([1, 1, 0]);
  expect(statuses(null, [stranger(0)])).toEqual(['recorded']);
});
