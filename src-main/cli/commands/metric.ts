import type { Command } from 'commander';

export function addMetricCommand(program: Command): void {
  program.command('metric');
}
