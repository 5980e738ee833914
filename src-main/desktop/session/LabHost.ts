import type { LabStatus } from '@contract/app/labStatus';
import { Failure, hasCode } from '@contract/failure';
import pLimit from 'p-limit';
import type { Credential, PlatformClient } from '../../client';
import type { TargetLaunch } from './targetLaunch';
import type { LabMethods } from './labWorker';
import { WorkerHost } from '../workers/WorkerHost';
import type { Keychain } from './Keychain';
import { loadClient } from './loadClient';

/** Closing undoes the active faults, and Chaos Mesh may take a minute to let one go. */
const UNDO_GRACE_MS = 90_000;

/** The keychain's name for the owner's API key. */
export const ownerKeyName = (profileId: string): string => `${profileId} owner`;

/** Runs a lab in a utility process. Everything else reaches it over HTTP. */
export class LabHost {
  status: LabStatus = { state: 'stopped' };
  private address: Promise<string> | null = null;
  private owner: { baseUrl: string; client: PlatformClient } | null = null;
  private readonly oneAtATime = pLimit(1);
  private readonly worker = new WorkerHost<LabMethods>('labWorker', () => this.restart());

  /** Without a target it is the simulated lab. After a crash it starts with the same target. */
  constructor(
    readonly profileId: string,
    readonly target: TargetLaunch | null,
    private readonly keychain: Keychain,
    private readonly listeners: { onChange: () => void; onFailure: (error: unknown) => void },
  ) {}

  get name(): string {
    return this.target?.file.target.name ?? 'Lab';
  }

  get isRunning(): boolean {
    return this.address !== null && this.status.state === 'running';
  }

  /** Returns its address. */
  start(): Promise<string> {
    return (this.address ??= this.launch());
  }

  /** Its address, waiting while it starts. */
  url(): Promise<string> {
    if (this.address) return this.address;
    const { name, target } = this;
    return Promise.reject(
      target ? new Failure('target-not-entered', { name }) : new Failure('lab-stopped'),
    );
  }

  /** False if it did not close in order, so that a fault may be left. */
  async stop(): Promise<boolean> {
    await this.address?.catch(() => undefined);
    this.address = null;
    const isClean = await this.worker.stop(this.target ? UNDO_GRACE_MS : undefined);
    if (this.status.state === 'running') this.report({ state: 'stopped' });
    return isClean;
  }

  /** Starts the lab if need be. */
  async ownerCredential(): Promise<Credential> {
    const baseUrl = await this.start();
    return this.oneAtATime(() => this.findOwnerKey(baseUrl));
  }

  /** Whoever is signed in to it. It never starts the lab. */
  async ownerClient(): Promise<PlatformClient> {
    const baseUrl = await this.url();
    if (this.owner?.baseUrl !== baseUrl) {
      const credential = await this.oneAtATime(() => this.findOwnerKey(baseUrl));
      const { createPlatformClient } = await loadClient();
      const client = createPlatformClient({ baseUrl, credential });
      await client.accounts.capabilities();
      this.owner = { baseUrl, client };
    }
    return this.owner.client;
  }

  /** The lab keeps only hashes, so a key that the keychain has lost is replaced. */
  private async findOwnerKey(baseUrl: string): Promise<Credential> {
    const { createPlatformClient } = await loadClient();
    const keyName = ownerKeyName(this.profileId);
    const credential = (await this.keychain.get(keyName))?.credential;
    try {
      if (credential) {
        await createPlatformClient({ baseUrl, credential }).accounts.capabilities();
        return credential;
      }
    } catch (error) {
      if (!hasCode(error, 'api-key-rejected', 'api-key-expired')) throw error;
    }
    const secret = await this.worker.call('issueOwnerKey', undefined);
    return (await this.keychain.set(keyName, { scheme: 'apikey', secret })).credential;
  }

  private async launch(): Promise<string> {
    this.report({ state: 'starting' });
    try {
      const url = await this.worker.call('start', this.target);
      this.report({ state: 'running', url });
      return url;
    } catch (error) {
      // The worker must not stay behind with the target's secrets.
      if (this.target) await this.worker.stop();
      this.address = null;
      this.report({ state: 'stopped' });
      throw error;
    }
  }

  private restart(): void {
    // A lab that dies while starting would only die again.
    if (this.status.state !== 'running') return;
    this.address = null;
    this.start().catch(this.listeners.onFailure);
  }

  private report(status: LabStatus): void {
    this.status = status;
    this.listeners.onChange();
  }
}
