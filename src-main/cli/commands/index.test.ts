import { Command } from 'commander';
import { expect, test } from 'vitest';
import { addCommands, COMMANDS } from '.';

async function namesAfter(firstWord) {
  const program = new Command();
  await addCommands(program, firstWord);
  return program.commands.map((command) => command.name());
}

test('the name of a command adds that command alone', async () => {
  for (const name of Object.keys(COMMANDS)) expect(await namesAfter(name)).toEqual([name]);
});

test.each([undefined, '--help', 'help', 'export.zip', 'constructor'])(
  'the word %s adds every command',
  async (word) => expect(await namesAfter(word)).toEqual(Object.keys(COMMANDS)),
);
