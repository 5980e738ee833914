import type { Command } from 'commander';
import { plain, print } from '../output';

export function addExamplesCommand(program: Command): void {
  program
    .command('examples')
    .description("write the tutorials' examples: an incident, a small system and a study")
    .argument('[dir]', 'the folder to write; files that are there stay', 'arena-examples')
    .action(async (folder: string) => {
      const { writeExamples } = await import('../examples/write');
      await writeExamples(folder);
      await print(plain(`The examples are in ${folder}: incident, shop and study.`));
    });
}
