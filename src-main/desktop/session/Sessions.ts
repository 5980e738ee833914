import type { Session } from '@contract/app/appState';
import type { SignIn } from '@contract/accounts/calls';
import { PERMISSIONS } from '@contract/accounts/capabilities';
import { Failure } from '@contract/failure';
import { millis, type Millis } from '@contract/time';
import type { Credential, PlatformClient, SliceCache } from '../../client';
import { logFailure } from '../log';
import type { Settings, StoredAccount } from '../stores/settings';
import type { Keychain, StoredCredential } from './Keychain';
import { loadClient } from './loadClient';
import type { Servers } from './Servers';

/** A Date header counts whole seconds, so smaller changes of the offset are noise. */
const CLOCK_NOISE_MS = 2000;

type Identity = Pick<StoredAccount, 'userName' | 'email'>;

interface Active extends StoredCredential {
  profileId: string;
  clockOffset: Millis;
  /** With the connection that it was made for: the lab's address changes at each start. */
  client?: { connection: string; client: PlatformClient };
}

interface Listeners {
  onChange: () => void;
  onFailure: (error: unknown) => void;
}

async function authenticate({ accounts }: PlatformClient, signIn: SignIn): Promise<Identity> {
  if (signIn.by === 'apiKey') {
    await accounts.signInWithApiKey(signIn.key);
    return { userName: '', email: '' };
  }
  const { username, email } = await (signIn.by === 'email'
    ? accounts.signInByEmail(signIn.email, signIn.password)
    : accounts.signInByUsername(signIn.username, signIn.password));
  return { userName: username, email: email ?? '' };
}

/** Asks only for what the server says it has: a real one knows nothing of its users. */
async function readAccount(
  { accounts }: PlatformClient,
  identity: Identity,
): Promise<StoredAccount> {
  const capabilities = await accounts.capabilities();
  const profile = capabilities.includes('profile') ? await accounts.info() : null;
  const authority = capabilities.includes('authority') ? await accounts.authority() : null;
  return {
    userName: profile?.name ?? identity.userName,
    email: profile?.email ?? identity.email,
    roles: profile?.roles ?? [],
    capabilities,
    permissions: authority && PERMISSIONS.filter((permission) => authority[permission]),
  };
}

/** Who is signed in where. Each server keeps its own sign-in, and one of them is active. */
export class Sessions {
  private active: Active | null = null;

  constructor(
    private readonly settings: Settings,
    private readonly keychain: Keychain,
    private readonly servers: Servers,
    private readonly listeners: Listeners,
    private readonly sliceCache?: SliceCache,
  ) {}

  get current(): Session | null {
    const account = this.active && this.settings.content.accounts[this.active.profileId];
    if (!this.active || !account) return null;
    const { profileId, keptIn, clockOffset } = this.active;
    return { ...account, profileId, tokenKeptIn: keptIn, clockOffset } as Session;
  }

  require(): Session {
    if (!this.current) throw new Failure('not-signed-in');
    return this.current;
  }

  /** Now, by the server's clock. */
  now(): Millis {
    return millis(Date.now() + (this.active?.clockOffset ?? 0));
  }

  isSignedIn(profileId: string): boolean {
    return Object.hasOwn(this.settings.content.accounts, profileId);
  }

  /** For the calls that need no sign-in. */
  async anonymousClient(profileId: string): Promise<PlatformClient> {
    await this.servers.wake(profileId);
    const { createPlatformClient } = await loadClient();
    return createPlatformClient(await this.servers.connection(profileId));
  }

  /** The client of the active sign-in. Given a profile, it refuses to answer for another one. */
  async client(profileId?: string): Promise<PlatformClient> {
    const active = this.active;
    if (!active || (profileId ?? active.profileId) !== active.profileId)
      throw new Failure('not-signed-in');
    const { createPlatformClient } = await loadClient();
    const options = await this.servers.connection(active.profileId);
    const connection = JSON.stringify(options);
    if (active.client?.connection === connection) return active.client.client;

    let isCurrent = true;
    const client = createPlatformClient({
      ...options,
      credential: active.credential,
      capabilities: this.current?.capabilities,
      sliceCache: this.sliceCache,
      onCredentialChange: (credential) => {
        // A late answer to an earlier sign-in says nothing about this one.
        isCurrent = this.active === active;
        if (isCurrent) this.rotate(active, credential).catch(this.listeners.onFailure);
      },
      onSessionEnd: (failure) => {
        if (isCurrent) this.listeners.onFailure(failure);
      },
      onClockOffset: (offset) => {
        if (Math.abs(offset - active.clockOffset) < CLOCK_NOISE_MS) return;
        active.clockOffset = offset;
        this.listeners.onChange();
      },
    });
    active.client = { connection, client };
    return client;
  }

  /** The active sign-in changes only once the new one has worked. */
  async begin(profileId: string, signIn: SignIn): Promise<void> {
    await this.servers.wake(profileId);
    const { createPlatformClient } = await loadClient();
    const learned: { credential?: Credential | null; clockOffset: Millis } = {
      clockOffset: millis(0),
    };
    const client = createPlatformClient({
      ...(await this.servers.connection(profileId)),
      onCredentialChange: (credential) => (learned.credential = credential),
      onClockOffset: (offset) => (learned.clockOffset = offset),
    });
    const account = await readAccount(client, await authenticate(client, signIn));
    const { credential, clockOffset } = learned;
    if (!credential) throw new Failure('verification-failed');
    // First, since a full disk refuses it.
    this.remember(profileId, account);
    this.active = { profileId, clockOffset, credential, keptIn: 'memory' };
    await this.rotate(this.active, credential);
    this.listeners.onChange();
  }

  /** Makes a kept sign-in active without waiting for the server. False if none is kept. */
  async resume(profileId: string): Promise<boolean> {
    const kept = this.isSignedIn(profileId) ? await this.keychain.get(profileId) : null;
    if (!kept) return false;
    this.active = { ...kept, profileId, clockOffset: millis(0) };
    this.settings.update({ activeProfileId: profileId });
    this.servers.wake(profileId).catch(this.listeners.onFailure);
    this.listeners.onChange();
    void this.refreshOrLog();
    return true;
  }

  async refresh(): Promise<void> {
    const session = this.require();
    const { active } = this;
    const account = await readAccount(await this.client(), session);
    if (this.active !== active) return;
    this.remember(session.profileId, account);
    this.listeners.onChange();
  }

  /** A server that is out of reach shows on the screens, so its failure is only logged here. */
  async refreshOrLog(): Promise<void> {
    if (!this.current) return;
    await this.refresh().catch((error: unknown) => logFailure('The account', error));
  }

  async signOut(): Promise<void> {
    const { profileId, capabilities } = this.require();
    // Signing out here must not wait for a server that is down.
    if (capabilities.includes('logout')) {
      const credential = this.active?.credential;
      Promise.all([loadClient(), this.servers.connection(profileId)])
        .then(([{ createPlatformClient }, connection]) =>
          createPlatformClient({ ...connection, credential }).accounts.logout(),
        )
        .catch(() => undefined);
    }
    const client = this.active?.client?.client;
    await this.forget(profileId);
    // Not when a session only expires: an export that this broke off can then go on.
    await client?.exports.forgetSlices();
  }

  async forget(profileId: string): Promise<void> {
    if (this.active?.profileId === profileId) this.active = null;
    const { [profileId]: forgotten, ...accounts } = this.settings.content.accounts;
    try {
      this.settings.update({ accounts, activeProfileId: this.active?.profileId ?? null });
    } finally {
      // A full disk must not keep the secret.
      this.listeners.onChange();
      await this.keychain.delete(profileId);
    }
  }

  private remember(profileId: string, account: StoredAccount): void {
    const accounts = { ...this.settings.content.accounts, [profileId]: account };
    this.settings.update({ accounts, activeProfileId: profileId });
  }

  private async rotate(from: Active, credential: Credential | null): Promise<void> {
    if (!credential) return this.forget(from.profileId);
    Object.assign(from, await this.keychain.set(from.profileId, credential));
  }
}
