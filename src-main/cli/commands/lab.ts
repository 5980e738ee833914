import type { Command } from 'commander';

export function addLabCommand(program: Command): void {
  program.command('lab');
}
