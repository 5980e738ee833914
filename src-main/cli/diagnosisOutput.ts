import type { Diagnosis, Reason } from '@contract/evidence/evidence';
import { describeReason, describeVerdict } from '@contract/evidence/evidenceTexts';
import {
  describeConfidence,
  describeExamined,
  describeFault,
} from '@contract/evidence/verdictTexts';
import { SECOND, toIso, type Millis, type TimeRange } from '@contract/time';
import { plain, print } from './output';

const REASONS_SHOWN = 3;

const isoRange = ({ start, end }: TimeRange): object => ({ start: toIso(start), end: toIso(end) });
const inSeconds = (length: Millis | null): number | null =>
  length === null ? null : length / SECOND;

export function diagnosisJson(window: TimeRange, diagnosis: Diagnosis): object {
  const reasonJson = (reason: Reason): object => ({
    text: describeReason(reason, 'en'),
    ...reason,
    link: { ...reason.link, range: isoRange(reason.link.range) },
  });
  return {
    ...isoRange(window),
    verdict: diagnosis.verdict,
    confidence: diagnosis.confidence,
    examined: diagnosis.examined,
    secondsToEffect: inSeconds(diagnosis.timeToEffect),
    secondsToRecovery: inSeconds(diagnosis.timeToRecovery),
    suspects: diagnosis.suspects.map((suspect) => ({
      ...suspect,
      reasons: suspect.reasons.map(reasonJson),
    })),
  };
}

export async function printDiagnosis(
  window: TimeRange,
  diagnosis: Diagnosis,
  top: number,
): Promise<void> {
  const { verdict, confidence, examined, suspects, timeToEffect, timeToRecovery } = diagnosis;
  const lasting = (length: number): string => `${Math.round(length / SECOND)} s`;
  const heading = `${toIso(window.start)} for ${lasting(window.end - window.start)}`;
  await print(`${heading}: ${describeVerdict(verdict, 'en')}`);
  if (timeToEffect !== null) {
    const recovery =
      timeToRecovery === null
        ? 'no recovery in the data'
        : `recovered ${lasting(timeToRecovery)} after the window`;
    await print(`First effect after ${lasting(timeToEffect)}; ${recovery}.`);
  }
  const shown = suspects.filter(({ reasons }) => reasons.length > 0).slice(0, top);
  for (const [place, suspect] of shown.entries()) {
    const { service, score, victimOf, reasons } = suspect;
    const role = victimOf === null ? '' : `, victim of ${victimOf}`;
    await print(plain(`  ${place + 1}. ${service} (${score.toFixed(2)}${role})`));
    const fault = place === 0 ? describeFault(suspect, 'en') : '';
    if (fault) await print(plain(`     ${fault}`));
    for (const reason of reasons.slice(0, REASONS_SHOWN)) {
      await print(plain(`     ${describeReason(reason, 'en')}`));
    }
  }
  const trust = confidence === null ? '' : `${describeConfidence(confidence, 'en')}. `;
  await print(`${trust}${describeExamined(examined, 'en')}\n`);
}
