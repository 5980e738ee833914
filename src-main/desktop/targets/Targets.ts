import { isDeepStrictEqual } from 'node:util';
import type { CallInput } from '@contract/calls';
import { Failure, toFailureData, type FailureData } from '@contract/failure';
import type { Guarded, SavedTarget, TargetContent } from '@contract/targets/savedTarget';
import type { Target } from '@contract/targets/target';
import pLimit from 'p-limit';
import type { TargetFile } from '../../backends/target/targetFile';
import { hashJson } from '../../storage/hashes';
import type { LabHost } from '../session/LabHost';
import type { Labs } from '../session/Labs';
import type { Sessions } from '../session/Sessions';
import type { Launched } from '../stores/targets';
import { clearCrash } from './clearCrash';
import { editYaml, readYaml, writeYaml } from './editYaml';
import type { TargetLaunch } from '../session/targetLaunch';
import { programsOf } from './programs';
import type { TargetFiles } from './TargetFiles';
import type { TargetSecrets } from './TargetSecrets';

const NOT_RUNNING = { isRunning: false, launched: undefined };

const undated = (launch?: TargetLaunch | null): unknown =>
  launch && { ...launch, file: { ...launch.file, writtenAt: undefined } };

const isBusy = async (lab: LabHost): Promise<boolean> =>
  lab.isRunning && (await (await lab.ownerClient()).gameDay.status()).active.length > 0;

interface RestartListeners {
  onNotice: (notice: FailureData) => void;
  onFailure: (error: unknown) => void;
}

/** The user's targets, and when the lab of each may start and stop. */
export class Targets {
  /** Each change reads, decides and then acts, so none may come between. */
  private readonly oneAtATime = pLimit(1);

  constructor(
    private readonly files: TargetFiles,
    private readonly secrets: TargetSecrets,
    private readonly labs: Labs,
    private readonly sessions: Sessions,
  ) {}

  list(): SavedTarget[] {
    return this.files.entries.map(({ id, name, path }) => ({
      id,
      name,
      path: this.pathOf(id),
      isOwnFile: path !== null,
      lab: this.labs.find(id)?.status ?? { state: 'stopped' },
    }));
  }

  pathOf(id: string): string {
    return this.files.pathOf(id);
  }

  async read(id: string): Promise<TargetContent> {
    const file = await this.files.read(id);
    const { text } = file;
    const savedSecrets = Object.keys((await this.secrets.find(id, file)).values);
    return { target: readYaml(text) as Target, text, revision: hashJson(text), savedSecrets };
  }

  addFile(path: string): Promise<string> {
    return this.oneAtATime(() => this.files.addOwn(path));
  }

  /** Returns the id. */
  save(draft: CallInput<'targets.save'>): Promise<string> {
    return this.oneAtATime(async () => {
      const { file, isChanged } = await this.compose(draft);
      this.files.requireFreeName(draft.id, file.target.name);
      const values = await this.secrets.require(draft.id, file, draft.secrets);
      if (draft.id !== null) {
        if (!isChanged && Object.keys(draft.secrets).length === 0) return draft.id;
        await this.leave(draft.id);
      }
      const id = await this.files.write(draft.id, file);
      const unused = this.files.get(id).variables.filter((name) => !Object.hasOwn(values, name));
      await this.secrets.delete(id, unused);
      this.files.update(id, { variables: Object.keys(values) });
      await this.secrets.save(id, file, values);
      return id;
    });
  }

  /** Signs in to its lab as the owner. A lab that runs an older version of the file starts anew. */
  enter(id: string, consent: string | null): Promise<Guarded<null>> {
    return this.oneAtATime(async () => {
      const admitted = await this.admit(id, consent);
      if ('review' in admitted) return admitted;
      let lab = this.labs.find(id);
      const isCurrent = isDeepStrictEqual(undated(lab?.target), undated(admitted.value));
      // Saving the file again vouches for its pids, but is no reason to refuse the way in.
      const isResaved = lab?.target?.file.writtenAt !== admitted.value.file.writtenAt;
      if (!lab || !isCurrent || (isResaved && !(await isBusy(lab)))) {
        await this.leave(id);
        lab = this.labs.add(id, admitted.value);
      }
      await this.start(lab);
      await this.sessions.begin(id, { by: 'apiKey', key: (await lab.ownerCredential()).secret });
      return { value: null };
    });
  }

  /**
   * At the app's start: the lab in use, and any that was killed, which then clears what it left.
   * It does not wait for them. One that may not start is a notice, and is cleared all the same.
   */
  restart(activeId: string | null, { onNotice, onFailure }: RestartListeners): Promise<void> {
    return this.oneAtATime(async () => {
      for (const { id, name, isRunning, launched } of this.files.entries) {
        if (!isRunning && id !== activeId) continue;
        const clear = (): Promise<void> => this.clearWithoutLab(id, name, launched, onNotice);
        try {
          const admitted = await this.admit(id, null);
          if ('review' in admitted) throw new Failure('target-needs-consent', { name });
          this.start(this.labs.add(id, admitted.value))
            .catch(async (error: unknown) => {
              onFailure(error);
              await clear();
            })
            .catch(onFailure);
        } catch (error) {
          onNotice(toFailureData(error));
          clear().catch(onFailure);
          await this.sessions.forget(id);
        }
      }
    });
  }

  stop(id: string): Promise<void> {
    return this.oneAtATime(() => this.leave(this.files.get(id).id));
  }

  remove(id: string): Promise<void> {
    return this.oneAtATime(async () => {
      const { variables } = this.files.get(id);
      await this.leave(id);
      await this.labs.forget(id);
      await this.secrets.delete(id, variables);
      await this.files.remove(id);
    });
  }

  /** On quitting. Each lab undoes its faults, and the sign-in is kept for the next start. */
  async stopAll(): Promise<void> {
    await this.oneAtATime(() => Promise.all(this.files.entries.map(({ id }) => this.stopLab(id))));
  }

  private async compose({
    id,
    target,
    revision,
  }: CallInput<'targets.save'>): Promise<{ file: TargetFile; isChanged: boolean }> {
    if (id === null)
      return { file: await this.files.parse(null, writeYaml(target)), isChanged: true };
    const { path, text } = await this.files.read(id);
    if (hashJson(text) !== revision) throw new Failure('target-edited-elsewhere', { path });
    const edited = editYaml(text, target);
    if (edited === null) throw new Failure('target-edit-by-hand', { path });
    return { file: await this.files.parse(id, edited), isChanged: edited !== text };
  }

  /** Reads the file once, so that what is reviewed is what the lab is given. */
  private async admit(id: string, consent: string | null): Promise<Guarded<TargetLaunch>> {
    const file = await this.files.read(id);
    this.files.requireFreeName(id, file.target.name);
    const secrets = await this.secrets.require(id, file);
    const programs = await programsOf(file);
    const digest = hashJson([programs, file.text]);
    const { allowed } = this.files.get(id);
    if (programs.commands.length + programs.plugins.length > 0 && digest !== allowed) {
      if (digest !== consent)
        return { review: { ...programs, digest, isChanged: allowed !== null } };
      this.files.update(id, { allowed: digest });
    }
    return { value: { file, secrets, approvedCommands: programs.plugins } };
  }

  private async start(lab: LabHost): Promise<void> {
    const { file, approvedCommands = [] } = lab.target ?? {};
    const launched = file && { path: file.path, text: file.text, approvedCommands };
    this.files.update(lab.profileId, { isRunning: true, launched });
    await lab.start();
  }

  private async clearWithoutLab(
    id: string,
    name: string,
    launched: Launched | undefined,
    onNotice: RestartListeners['onNotice'],
  ): Promise<void> {
    if (!launched) return;
    const { isClear, notices } = await clearCrash(name, launched);
    for (const notice of notices) onNotice(notice);
    // The user may have entered it meanwhile.
    if (isClear && !this.labs.find(id)) this.files.update(id, NOT_RUNNING);
  }

  /** Stops its lab and signs out of it, unless that would cut a fault short. */
  private async leave(id: string): Promise<void> {
    const lab = this.labs.find(id);
    if (lab && (await isBusy(lab)))
      throw new Failure('target-has-active-fault', { name: lab.name });
    await this.sessions.forget(id);
    await this.stopLab(id);
  }

  private async stopLab(id: string): Promise<void> {
    const lab = this.labs.find(id);
    if (!lab || lab.status.state === 'stopped') return;
    if (await lab.stop()) this.files.update(id, NOT_RUNNING);
  }
}
