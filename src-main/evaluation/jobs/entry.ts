// The child process of `Runner.job`. Its argument is the path of a request.
import { readFile, writeFile } from 'node:fs/promises';
import { toResult } from '@contract/failure';
import { judgeRun } from '../scoring';
import { readOutput } from '../runner/files';
import { ownPeakMemory } from '../runner/processes';
import type { JobName, JobRequest, Jobs } from '../runner/jobProtocol';

type Handlers = {
  [Name in JobName]: (input: Jobs[Name]['input'], folder: string) => Promise<Jobs[Name]['output']>;
};

// Judging need not wait for DuckDB to load.
const HANDLERS: Handlers = {
  collect: async (input, folder) => (await import('./collect')).collect(input, folder),
  builtIn: async (input, folder) => (await import('./builtIn')).runBuiltIn(input, folder),
  judge: async ({ resultPath, ...run }) =>
    judgeRun({ ...run, result: await readOutput(resultPath) }),
};

async function answer<Name extends JobName>(request: JobRequest<Name>): Promise<void> {
  const result = await toResult(() => HANDLERS[request.name](request.input, request.folder));
  await writeFile(request.answerPath, JSON.stringify({ ...result, peak: ownPeakMemory() }));
  process.exit();
}

// Input ends when the lab dies. A normal exit would wait for a running query.
process.stdin.on('end', () => process.kill(process.pid, 'SIGKILL')).resume();

void readFile(process.argv[2] ?? '', 'utf8').then((text) =>
  answer(JSON.parse(text) as JobRequest<JobName>),
);
