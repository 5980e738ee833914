export { checkTarget } from './checkTarget';
export { exportTarget } from './exportTarget';
export {
  kubeContextOf,
  openTarget,
  targetId,
  type OpenTarget,
  type TargetOptions,
} from './openTarget';
export { parseTarget, readTarget, type TargetFile } from './targetFile';
export type { Telemetry } from './telemetry';
