// Rankings in one shape, whether the server awards medals or we must.
import { Failure, hasCode } from '@contract/failure';
import type {
  EvaluationRecord,
  EvaluationResult,
  Overview,
  RecordDetail,
  Standing,
} from '@contract/evaluation/leaderboard';
import {
  ALGORITHM_TYPE_KEYS,
  ALGORITHM_TYPES,
  type AlgorithmType,
  type JudgedRun,
  type ScoreMode,
} from '@contract/evaluation/scores';
import type { PlatformClient } from '.';
import { awardMedals, compareRuns, medalBoard, placingsOf } from '../evaluation/scoring';

export interface RankingQuery {
  typeId: number;
  /** Null for a server without the `medals` capability. */
  mode: ScoreMode | null;
}

/** By name, since a server's ids depend on its history. */
async function typeOf(client: PlatformClient, typeId: number): Promise<AlgorithmType | null> {
  const name = (await client.algorithms.types()).find(({ id }) => id === typeId)?.name;
  return ALGORITHM_TYPE_KEYS.find((type) => ALGORITHM_TYPES[type].name === name) ?? null;
}

export async function readOverview(
  client: PlatformClient,
  { typeId, mode }: RankingQuery,
): Promise<Overview> {
  const { leaderboard } = client;
  // Records come first, so that the medals count every run that these call finished.
  const [type, records] = await Promise.all([typeOf(client, typeId), leaderboard.records(typeId)]);
  const overview = { type, records, computed: mode === null, unreadRecords: [] as string[] };
  if (mode) return { ...overview, medals: await leaderboard.medals(typeId, mode) };
  if (!type) return { ...overview, medals: [] };

  const results: EvaluationResult[][] = [];
  // One at a time, since the server scores every result afresh for each read.
  for (const { id, name, algorithmIds } of records) {
    if (algorithmIds.length < 2) continue;
    try {
      results.push(await leaderboard.results(id));
    } catch (error) {
      // One malformed result crashes the read of its whole record.
      if (!hasCode(error, 'server-crashed')) throw error;
      overview.unreadRecords.push(name);
    }
  }
  const algorithms = (await client.algorithms.list()).filter((one) => one.typeId === typeId);
  return { ...overview, medals: medalBoard(type, algorithms, results) };
}

async function reportedStandings(
  client: PlatformClient,
  record: EvaluationRecord,
  type: AlgorithmType | null,
): Promise<Standing[]> {
  const [results, algorithms] = await Promise.all([
    client.leaderboard.results(record.id),
    client.algorithms.list(),
  ]);
  const awards = type ? awardMedals(type, results) : {};
  const ids = new Set([...record.algorithmIds, ...results.map(({ algorithmId }) => algorithmId)]);
  return Array.from(ids, (algorithmId) => {
    const result = results.find((one) => one.algorithmId === algorithmId);

    return {
      algorithmId,
      name: algorithms.find(({ id }) => id === algorithmId)?.name ?? null,
      reported: result !== undefined,
      scores: result?.byIndicator ?? {},
      placings: placingsOf(awards, algorithmId),
    };
  });
}

/** The judgement has the unrounded scores, and the point-adjusted ones. */
const judgedStanding = (
  { algorithmId, byIndicator, placings = {}, details }: EvaluationResult,
  mode: ScoreMode,
): Standing => ({
  algorithmId,
  name: details?.label ?? details?.algorithmName ?? null,
  reported: true,
  scores: details?.judgement?.scores[mode] ?? byIndicator,
  placings,
  details,
});

/** The rows that have scores, as tables take them. AIOpsArena's are taken on trust. */
export function scoredRuns(standings: Standing[]): JudgedRun[] {
  return standings.flatMap(({ algorithmId, scores, details, ...standing }): JudgedRun[] => {
    const name = standing.name ?? `#${algorithmId}`;
    if (details?.judgement) {
      const { judgement, packageHash, datasetHash, seed, overlap } = details;
      const overlaps = overlap !== null;
      const provenance = { packageHash, datasetHash: datasetHash ?? '', seed, overlaps };
      return [{ name, judgement, provenance }];
    }
    if (Object.keys(scores).length === 0) return [];
    const onTrust = { blind: false, selfReported: true, level: null, intervals: {}, cases: [] };
    return [{ name, judgement: { ...onTrust, scores: { textbook: {}, reference: scores } } }];
  });
}

export async function readRecord(
  client: PlatformClient,
  { typeId, mode }: RankingQuery,
  recordId: number,
): Promise<RecordDetail> {
  const { leaderboard } = client;
  const [type, records] = await Promise.all([typeOf(client, typeId), leaderboard.records(typeId)]);
  const record = records.find(({ id }) => id === recordId);
  if (!record) throw new Failure('record-not-found');
  const standings = mode
    ? (await leaderboard.results(recordId, mode)).map((result) => judgedStanding(result, mode))
    : await reportedStandings(client, record, type);
  return { type, record, standings, comparison: compareRuns(scoredRuns(standings)) };
}
