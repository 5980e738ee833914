import { randomBytes } from 'node:crypto';
import { DAY, floorSeconds, SECOND, type Clock } from '@contract/time';
import { errors, jwtVerify, SignJWT } from 'jose';
import { Refusal } from '../http/answers';
import type { Caller } from '../http/route';
import type { Database } from '../store/database';
import { digest } from './secrets';
import { OWNER_ID, type Users } from './users';

const MAX_KEYS_PER_LABEL = 100;
const INVALID_TOKEN = 'Invalid token';

/** Tokens and API keys. Only hashes are stored, so a copy of the database signs nobody in. */
export class Credentials {
  constructor(
    private readonly database: Database,
    private readonly users: Users,
    private readonly secret: Uint8Array,
    private readonly now: Clock,
  ) {}

  issueToken(userId: number): Promise<string> {
    const id = randomBytes(16).toString('hex');
    const now = this.now();
    this.database.transaction(() => {
      this.database.run('DELETE FROM tokens WHERE expires_at < ?', now);
      this.database.run('INSERT INTO tokens VALUES (?, ?, ?)', digest(id), userId, now + DAY);
    });
    return new SignJWT({ data: { id: userId } })
      .setProtectedHeader({ alg: 'HS256', typ: 'JWT' })
      .setJti(id)
      .setIssuedAt(floorSeconds(now))
      .setExpirationTime(floorSeconds(now) + DAY / SECOND)
      .sign(this.secret);
  }

  revokeToken(id: string): void {
    this.database.run('DELETE FROM tokens WHERE id_hash = ?', digest(id));
  }

  issueKey(userId: number, label: string): string {
    const key = randomBytes(20).toString('hex');
    this.database.transaction(() => {
      this.database.run(
        'INSERT INTO api_keys (key_hash, user_id, label, created_at) VALUES (?, ?, ?, ?)',
        ...[digest(key), userId, label, this.now()],
      );
      // Counted by label, so that many starts of the app do not retire a key made for a script.
      this.database.run(
        `DELETE FROM api_keys WHERE id IN (
           SELECT id FROM api_keys WHERE user_id = ? AND label = ?
           ORDER BY id DESC LIMIT -1 OFFSET ?)`,
        ...[userId, label, MAX_KEYS_PER_LABEL],
      );
    });
    return key;
  }

  async identify(header: string | undefined): Promise<Caller> {
    if (!header) throw new Refusal('No authenticate header');
    const [scheme = '', value = ''] = header.split(' ');
    switch (scheme.toLowerCase()) {
      case 'token': {
        const id = await this.verify(value);
        const userId = this.userIdOf('SELECT user_id FROM tokens WHERE id_hash = ?', id);
        if (userId === undefined) throw new Refusal(INVALID_TOKEN);
        return this.caller(userId, id);
      }
      case 'apikey': {
        const key = value.toLowerCase();
        const userId = this.userIdOf('SELECT user_id FROM api_keys WHERE key_hash = ?', key);
        if (userId === undefined) throw new Refusal('ApiKeyToken matching query does not exist.');
        return this.caller(userId, null);
      }
      default:
        throw new Refusal('Not support auth type');
    }
  }

  private async verify(token: string): Promise<string> {
    try {
      const options = { algorithms: ['HS256'], currentDate: new Date(this.now()) };
      return (await jwtVerify(token, this.secret, options)).payload.jti ?? '';
    } catch (error) {
      throw new Refusal(error instanceof errors.JWTExpired ? 'Token expired' : INVALID_TOKEN);
    }
  }

  private userIdOf(sql: string, secret: string): number | undefined {
    return (this.database.get(sql, digest(secret)) as { user_id: number } | undefined)?.user_id;
  }

  private caller(userId: number, tokenId: string | null): Caller {
    const permissions = this.users.permissionsOf(userId);
    return { userId, isOwner: userId === OWNER_ID, permissions, tokenId };
  }
}
