// npm runs this before it packs the project, also when it installs it from a git address.
import { ensureBuild } from './lib/build.mjs';
import { runScript } from './lib/run.mjs';

await runScript(() => {
  ensureBuild();
  return 0;
});
