import type {
  Authority,
  CodePurpose,
  Identity,
  OutboxMail,
  UserProfile,
  UserProfileChange,
} from '@contract/accounts/account';
import { isApiKey } from '@contract/accounts/accountRules';
import { PERMISSIONS, type Capability } from '@contract/accounts/capabilities';
import { Failure, hasCode } from '@contract/failure';
import { z } from 'zod';
import { ENDPOINTS, type Endpoint } from './endpoints';
import { isHeaderSafe } from './http/session';
import type { Transport } from './http/transport';
import { textTime, unixTime } from './wire';

const token = z.string().refine(isHeaderSafe);
const loginAnswer = z.union([
  z.object({ token, username: z.string().nullish(), email: z.string().nullish() }),
  token.transform((value) => ({ token: value, username: null, email: null })),
]);

const optionalText = z.string().catch('');
const profileAnswer = z
  .object({
    name: z.string(),
    email: optionalText,
    phone: optionalText,
    department: optionalText,
    description: optionalText,
    avatar: z.string().startsWith('data:image/').catch(''),
    ownRoles: z.array(z.string()).catch([]),
    createTime: textTime.nullable().catch(null),
    lastEditTime: textTime.nullable().catch(null),
  })
  .transform(({ ownRoles, createTime, lastEditTime, ...texts }): UserProfile => ({
    ...texts,
    roles: ownRoles,
    createdAt: createTime,
    editedAt: lastEditTime,
  }));

const outboxAnswer = z.array(
  z.object({
    to: z.string(),
    subject: z.string(),
    text: z.string(),
    time: z.union([textTime, unixTime]),
  }),
);

/** Each way to sign in gives the client its credential, and reports it to `onCredentialChange`. */
export class Accounts {
  constructor(private readonly transport: Transport) {}

  signInByUsername(username: string, password: string): Promise<Identity> {
    return this.#signIn(ENDPOINTS.loginByUsername, { username: username.trim() }, password);
  }

  signInByEmail(email: string, password: string): Promise<Identity> {
    return this.#signIn(ENDPOINTS.loginByEmail, { email: email.trim() }, password);
  }

  /** `/login`, which only the lab has. */
  login(username: string, password: string): Promise<Identity> {
    return this.#signIn(ENDPOINTS.login, { username: username.trim() }, password);
  }

  /** Tries the key on a harmless read. One that is refused leaves the current session alone. */
  async signInWithApiKey(key: string): Promise<void> {
    const credential = { scheme: 'apikey', secret: key.trim() } as const;
    if (!isApiKey(credential.secret)) throw new Failure('api-key-malformed');
    try {
      await this.transport.send(ENDPOINTS.pods, { credential });
    } catch (error) {
      // Only a known user can lack a permission.
      if (!hasCode(error, 'permission-denied')) throw error;
    }
    this.transport.connection.session.set(credential);
  }

  sendEmail(email: string, purpose: CodePurpose): Promise<void> {
    return this.transport.send(ENDPOINTS.sendEmail, { json: { email, send_type: purpose } });
  }

  register(form: Record<'username' | 'email' | 'code' | 'password', string>): Promise<void> {
    const { username, email, code, password } = form;
    return this.transport.send(ENDPOINTS.register, {
      json: { username: username.trim(), email, code, password },
    });
  }

  /** Sets a new password. */
  retrieve({
    email,
    code,
    password,
  }: Record<'email' | 'code' | 'password', string>): Promise<void> {
    return this.transport.send(ENDPOINTS.retrieve, { json: { email, code, password } });
  }

  async info(): Promise<UserProfile> {
    const profile = await this.transport.data(ENDPOINTS.info, profileAnswer.nullable().catch(null));
    if (!profile) throw new Failure('verification-failed');
    return profile;
  }

  modify(change: UserProfileChange): Promise<UserProfile> {
    return this.transport.data(ENDPOINTS.modifyUser, profileAnswer, { json: change });
  }

  async authority(): Promise<Authority> {
    const granted = await this.transport.data(
      ENDPOINTS.authority,
      z.record(z.string(), z.unknown()),
    );
    const routes = ['home', 'userCenter', ...PERMISSIONS];
    return Object.fromEntries(routes.map((name) => [name, Boolean(granted[name])])) as Authority;
  }

  /** Drops the credential whatever the server answers. AIOpsArena has no such route. */
  logout(): Promise<void> {
    return this.#signOut(ENDPOINTS.logout);
  }

  /** The same through `/display/user/logout`. */
  displayLogout(): Promise<void> {
    return this.#signOut(ENDPOINTS.displayLogout);
  }

  /** Empty on AIOpsArena. A newer lab may list names that this release does not know. */
  async capabilities(): Promise<Capability[]> {
    const names = await this.transport
      .data(ENDPOINTS.capabilities, z.array(z.string()))
      .catch((error: unknown) => {
        if (hasCode(error, 'route-missing')) return [];
        throw error;
      });
    return (this.transport.connection.capabilities = names as Capability[]);
  }

  /** Newest first. */
  outbox(): Promise<OutboxMail[]> {
    return this.transport.data(ENDPOINTS.outbox, outboxAnswer);
  }

  async #signIn(
    endpoint: Endpoint,
    account: { username?: string; email?: string },
    password: string,
  ): Promise<Identity> {
    const json = { ...account, password };
    const answer = await this.transport.data(endpoint, loginAnswer, { json });
    this.transport.connection.session.set({ scheme: 'token', secret: answer.token });
    return {
      username: answer.username ?? account.username ?? account.email ?? '',
      email: answer.email ?? account.email ?? null,
    };
  }

  async #signOut(endpoint: Endpoint): Promise<void> {
    const { session } = this.transport.connection;
    const { credential } = session;
    if (!credential) return;
    session.set(null);
    try {
      const json = endpoint.method === 'POST' ? {} : undefined;
      await this.transport.send(endpoint, { credential, json });
    } catch (error) {
      // Then there is nothing left to revoke.
      if (!hasCode(error, 'route-missing', 'session-expired', 'session-rejected')) throw error;
    }
  }
}
