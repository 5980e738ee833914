import type { TargetFile } from '../../backends/target/targetFile';

/** All that a worker learns of a target. It comes in a message, and the file is not read again. */
export interface TargetLaunch {
  file: TargetFile;
  secrets: Record<string, string>;
  /** A kubeconfig that has since been given another plugin is refused. */
  approvedCommands: string[][];
}
