import { LAB_PROFILE_ID } from '@contract/app/appState';
import type { PlatformClient } from '../../client';
import type { TargetLaunch } from './targetLaunch';
import type { Keychain } from './Keychain';
import { LabHost, ownerKeyName } from './LabHost';

export interface RunningLab {
  profileId: string;
  name: string;
  isSimulated: boolean;
  /** Signed in as its owner. */
  client: () => Promise<PlatformClient>;
}

/** The labs that this app runs: the simulated one, and one for each target that was entered. */
export class Labs {
  readonly simulated: LabHost;
  private readonly hosts = new Map<string, LabHost>();

  constructor(
    private readonly keychain: Keychain,
    private readonly listeners: { onChange: () => void; onFailure: (error: unknown) => void },
  ) {
    this.simulated = new LabHost(LAB_PROFILE_ID, null, keychain, listeners);
    this.hosts.set(LAB_PROFILE_ID, this.simulated);
  }

  find(profileId: string): LabHost | undefined {
    return this.hosts.get(profileId);
  }

  running(): RunningLab[] {
    return [...this.hosts.values()]
      .filter((host) => host.isRunning)
      .map((host) => ({
        profileId: host.profileId,
        name: host.name,
        isSimulated: host.target === null,
        client: () => host.ownerClient(),
      }));
  }

  /** Takes the place of the target's earlier lab, which must have been stopped. */
  add(profileId: string, target: TargetLaunch): LabHost {
    const host = new LabHost(profileId, target, this.keychain, this.listeners);
    this.hosts.set(profileId, host);
    return host;
  }

  async forget(profileId: string): Promise<void> {
    this.hosts.delete(profileId);
    await this.keychain.delete(ownerKeyName(profileId));
  }
}
