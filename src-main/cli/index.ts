import { describeFailure, toFailureData } from '@contract/failure';
import { Command, CommanderError } from 'commander';
import packageJson from '../../package.json';
import { findHome } from '../storage/home';
import { trackPartFiles } from '../storage/partFiles';
import { addAccuracyCommand } from './commands/accuracy';
import { addBundleCommand } from './commands/bundle';
import { addCampaignCommand } from './commands/campaign';
import { addDiagnoseCommand } from './commands/diagnose';
import { addExamplesCommand } from './commands/examples';
import { addExperimentCommand } from './commands/experiment';
import { addExportCommand } from './commands/export';
import { addInjectCommand } from './commands/inject';
import { addInspectCommand } from './commands/inspect';
import { addLabCommand } from './commands/lab';
import { addLogsCommand } from './commands/logs';
import { addMetricCommand } from './commands/metric';
import { addOpenCommand } from './commands/open';
import { addParquetCommand } from './commands/parquet';
import { addReportCommand } from './commands/report';
import { addReproduceCommand } from './commands/reproduce';
import { addPatternsCommand } from './commands/patterns';
import { addScanAccuracyCommand } from './commands/scanAccuracy';
import { addScoreCommand } from './commands/score';
import { addSqlCommand } from './commands/sql';
import { addServicesCommand } from './commands/services';
import { addStopCommand } from './commands/stop';
import { addStudyCommand } from './commands/study';
import { addTargetCommand } from './commands/target';
import { addTraceCommand } from './commands/trace';
import { warn } from './output';

const FAILURE = 1;
const WRONG_USAGE = 2;

// A reader such as `head` may stop early, which is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') warn(`arena: ${describeFailure(toFailureData(error), 'en')}`);
  process.exit(error.code === 'EPIPE' ? 0 : FAILURE);
});

const program = new Command('arena')
  .description(packageJson.description)
  .version(packageJson.version)
  .exitOverride();

// Commands import their engines when they run, so that each starts quickly.
for (const add of [
  addOpenCommand,
  addInspectCommand,
  addLogsCommand,
  addPatternsCommand,
  addTraceCommand,
  addMetricCommand,
  addServicesCommand,
  addSqlCommand,
  addParquetCommand,
  addDiagnoseCommand,
  addReportCommand,
  addAccuracyCommand,
  addScanAccuracyCommand,
  addScoreCommand,
  addStudyCommand,
  addBundleCommand,
  addReproduceCommand,
  addInjectCommand,
  addExportCommand,
  addLabCommand,
  addExperimentCommand,
  addCampaignCommand,
  addStopCommand,
  addTargetCommand,
  addExamplesCommand,
]) {
  add(program);
}

try {
  await trackPartFiles(findHome());
  await program.parseAsync(process.argv, { from: 'node' });
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : WRONG_USAGE;
  } else {
    warn(`arena: ${describeFailure(toFailureData(error), 'en')}`);
    process.exitCode = FAILURE;
  }
}
