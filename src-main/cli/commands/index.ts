import type { Command } from 'commander';

type AddCommand = (program: Command) => void;

/** By name, in the order of the help. */
export const COMMANDS: Record<string, () => Promise<AddCommand>> = {
  open: async () => (await import('./open')).addOpenCommand,
  inspect: async () => (await import('./inspect')).addInspectCommand,
  logs: async () => (await import('./logs')).addLogsCommand,
  patterns: async () => (await import('./patterns')).addPatternsCommand,
  trace: async () => (await import('./trace')).addTraceCommand,
  metric: async () => (await import('./metric')).addMetricCommand,
  services: async () => (await import('./services')).addServicesCommand,
  sql: async () => (await import('./sql')).addSqlCommand,
  parquet: async () => (await import('./parquet')).addParquetCommand,
  diagnose: async () => (await import('./diagnose')).addDiagnoseCommand,
  report: async () => (await import('./report')).addReportCommand,
  accuracy: async () => (await import('./accuracy')).addAccuracyCommand,
  'scan-accuracy': async () => (await import('./scanAccuracy')).addScanAccuracyCommand,
  score: async () => (await import('./score')).addScoreCommand,
  study: async () => (await import('./study')).addStudyCommand,
  bundle: async () => (await import('./bundle')).addBundleCommand,
  reproduce: async () => (await import('./reproduce')).addReproduceCommand,
  inject: async () => (await import('./inject')).addInjectCommand,
  export: async () => (await import('./export')).addExportCommand,
  lab: async () => (await import('./lab')).addLabCommand,
  experiment: async () => (await import('./experiment')).addExperimentCommand,
  campaign: async () => (await import('./campaign')).addCampaignCommand,
  stop: async () => (await import('./stop')).addStopCommand,
  target: async () => (await import('./target')).addTargetCommand,
  examples: async () => (await import('./examples')).addExamplesCommand,
};

/** Loads only the command that `firstWord` names. Any other word, such as --help, needs them all. */
export async function addCommands(program: Command, firstWord: string | undefined): Promise<void> {
  const named = Object.entries(COMMANDS).find(([name]) => name === firstWord)?.[1];
  for (const load of named ? [named] : Object.values(COMMANDS)) (await load())(program);
}
