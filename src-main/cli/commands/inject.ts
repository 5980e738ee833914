import type { Command } from 'commander';

export function addInjectCommand(program: Command): void {
  program.command('inject');
}
