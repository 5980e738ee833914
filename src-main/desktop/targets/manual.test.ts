import { readFileSync } from 'node:fs';
import { listCommands } from '@contract/targets/commands';
import { expect, test } from 'vitest';
import { parseTarget } from '../../backends/target/targetFile';

const page = readFileSync('docs/how-to/own-system.md', 'utf8');
const targetNamed = (name) =>
  parseTarget(
    page
      .split('```yaml\n')
      .find((block) => block.startsWith(`# ${name}\n`))
      .split('```')[0],
    name,
  ).target;

test('the Compose example is a target whose commands lack no value', () => {
  const commands = listCommands(targetNamed('target.yaml').faults);
  expect(commands.map(({ argv }) => argv.join(' '))).toContain('docker compose unpause cart');
  expect(commands.flatMap(({ missing }) => missing)).toEqual([]);
});

test('the CI example is a target', () => {
  expect(targetNamed('staging.yaml').faults.kind).toBe('chaos-mesh');
});
