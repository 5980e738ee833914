export { blindCases } from './cases';
export { classesWithoutColumn } from './classification';
export { compareRuns } from './comparison';
export { exportTable } from './exportTable';
export { judgeRun } from './judge';
export { awardMedals, medalBoard, placingsOf, type ScoredAlgorithm } from './medals';
export type { RunToJudge } from './run';
export { refuseBlindResult, scoreResult } from './scoreResult';
