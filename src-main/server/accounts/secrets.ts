import { randomBytes, scrypt, timingSafeEqual, hash } from 'node:crypto';

/** One of OWASP's settings for scrypt. Each hash records its own, so it can be raised later. */
const COST = { N: 2 ** 15, r: 8, p: 3 };

function derive(password: string, salt: string, cost: typeof COST): Promise<Buffer> {
  const options = { ...cost, maxmem: 256 * cost.N * cost.r };
  return new Promise((resolve, reject) => {
    scrypt(password.normalize('NFKC'), salt, 32, options, (error, key) =>
      error ? reject(error) : resolve(key),
    );
  });
}

export async function hashPassword(password: string, cost = COST): Promise<string> {
  const salt = randomBytes(16).toString('hex');
  const key = await derive(password, salt, cost);
  return ['scrypt', cost.N, cost.r, cost.p, salt, key.toString('hex')].join('$');
}

/** Does the same work without a hash, so that timing does not show which accounts exist. */
export async function passwordMatches(
  password: string,
  hash: string | null,
  cost = COST,
): Promise<boolean> {
  if (hash === null) {
    await hashPassword(password, cost);
    return false;
  }
  const [, N, r, p, salt = '', key = ''] = hash.split('$');
  const derived = await derive(password, salt, { N: Number(N), r: Number(r), p: Number(p) });
  return timingSafeEqual(derived, Buffer.from(key, 'hex'));
}

/** For random secrets, which need no salt and no slow hash. */
export const digest = (secret: string): string => hash('sha256', secret);
