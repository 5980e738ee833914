#!/usr/bin/env node
import { launch } from './lib/launch.mjs';
import { runScript } from './lib/run.mjs';

await runScript(() => launch(process.argv.slice(2), { forWindow: false }));
