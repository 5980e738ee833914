import { describeFailure, toFailureData } from '@contract/failure';
import { Command, CommanderError } from 'commander';
import { description, version } from '../../package.json';
import type { Home } from '../storage/home';
import { trackPartFiles } from '../storage/partFiles';
import { addCommands } from './commands';
import { warn } from './output';

const FAILURE = 1;
const WRONG_USAGE = 2;

const warnOfFailure = (error: unknown): void =>
  warn(`arena: ${describeFailure(toFailureData(error), 'en')}`);

/** Runs the command that `args` ask for, and sets the exit code. */
export async function runProgram(home: Home, args: string[]): Promise<void> {
  // A reader such as `head` may stop early, which is no failure.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') warnOfFailure(error);
    process.exit(error.code === 'EPIPE' ? 0 : FAILURE);
  });

  const program = new Command('arena').description(description).version(version).exitOverride();
  try {
    await Promise.all([trackPartFiles(home), addCommands(program, args[0])]);
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : WRONG_USAGE;
    } else {
      warnOfFailure(error);
      process.exitCode = FAILURE;
    }
  }
}
