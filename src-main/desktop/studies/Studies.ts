import { randomUUID } from 'node:crypto';
import { basename, dirname, extname, join } from 'node:path';
import type { ListedStudy } from '@contract/evaluation/studyCalls';
import { Failure } from '@contract/failure';
import type { JobRegister } from '../../jobs/register';
import type { Dialogs } from '../Dialogs';
import type { StudyEntry, StudyList } from '../stores/studies';
import type { StudyMethods } from './studyWorker';
import { WorkerHost } from '../workers/WorkerHost';
import { questionsFor, type Question } from './consent';

const resultsBeside = (file: string): string =>
  join(dirname(file), `${basename(file, extname(file))}-results`);

/** The studies that the window lists, and their runs. The work itself is the worker's. */
export class Studies {
  readonly worker = new WorkerHost<StudyMethods>('studyWorker');
  private readonly jobIds = new Map<string, string>();
  /** Consent lasts until the app closes. */
  private readonly agreed = new Set<string>();

  constructor(
    private readonly store: StudyList,
    private readonly jobs: JobRegister,
    private readonly dialogs: Dialogs,
  ) {}

  private get entries(): StudyEntry[] {
    return this.store.content.studies;
  }

  /** The last opened first. */
  list(): ListedStudy[] {
    return this.entries.map((entry) => ({ ...entry, jobId: this.jobIds.get(entry.id) ?? null }));
  }

  get(id: string): StudyEntry {
    const entry = this.entries.find((one) => one.id === id);
    if (!entry) throw new Failure('study-not-listed');
    return entry;
  }

  async addFile(file: string): Promise<string> {
    const { name } = await this.worker.call('plan', file);
    const out = this.entries.find((one) => one.file === file)?.out ?? resultsBeside(file);
    return this.add({ name, file, out });
  }

  async addResults(out: string): Promise<string> {
    return this.add({ ...(await this.worker.call('identify', out)), out });
  }

  setFolder(id: string, out: string): void {
    this.refuseWhileRunning(this.get(id).out);
    this.change(id, { out, isUnfinished: false });
  }

  forget(id: string): void {
    this.refuseWhileRunning(this.get(id).out);
    this.store.update({ studies: this.entries.filter((one) => one.id !== id) });
  }

  /** Returns once it has started, or the user has refused what it needs. */
  async run(id: string, buildsEnvironments: boolean): Promise<void> {
    const { file, out } = this.get(id);
    if (file === null) throw new Failure('invalid-input', { reason: 'no study file' });
    const plan = await this.worker.call('plan', file);
    for (const question of questionsFor(plan, buildsEnvironments)) {
      if (!(await this.agrees(question))) return;
    }
    this.refuseWhileRunning(out);
    const { name, text } = plan;
    const consent = {
      allowUnconfined: !plan.hasSandbox && plan.packages.length > 0,
      buildEnvironments: buildsEnvironments,
    };
    this.change(id, { name, buildsEnvironments, isUnfinished: true });
    this.jobs.start({ kind: 'study', subject: name }, async (work) => {
      await this.worker.call('run', { file, text, out, ...consent }, work);
      this.change(id, { isUnfinished: false });
    });
    const [job] = this.jobs.list();
    if (job) this.jobIds.set(id, job.id);
  }

  /** Main asks, so that nothing in the window can answer for the user. */
  private async agrees({ question, detail }: Question): Promise<boolean> {
    const key = `${question} ${detail}`;
    if (!this.agreed.has(key) && (await this.dialogs.ask(question, detail, ['allow']))) {
      this.agreed.add(key);
    }
    return this.agreed.has(key);
  }

  private refuseWhileRunning(out: string): void {
    const running = this.jobs.list().filter(({ state }) => state === 'running');
    const busy = this.list().find(
      (one) => one.out === out && running.some(({ id }) => id === one.jobId),
    );
    if (busy) throw new Failure('study-running', { name: busy.name });
  }

  private add(found: Pick<StudyEntry, 'name' | 'file' | 'out'>): string {
    const known = this.entries.find(({ out }) => out === found.out);
    const fresh = { id: randomUUID(), buildsEnvironments: false, isUnfinished: false };
    const entry = { ...(known ?? fresh), ...found };
    this.store.update({ studies: [entry, ...this.entries.filter((one) => one !== known)] });
    return entry.id;
  }

  private change(id: string, changes: Partial<StudyEntry>): void {
    const studies = this.entries.map((one) => (one.id === id ? { ...one, ...changes } : one));
    this.store.update({ studies });
  }
}
