import { launch } from './lib/launch.mjs';
import { runScript } from './lib/run.mjs';

await runScript(() => launch(['open', ...process.argv.slice(2)], { forWindow: true }));
