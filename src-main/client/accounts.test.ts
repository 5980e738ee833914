import { expect, test } from 'vitest';
import { answering, failure, unmodified } from './testing/clients';
import { ok, refusal } from './testing/fakeServer';
import { ACCOUNT, API_KEY, TOKEN } from './testing/unmodifiedServer';

const { username, email, password } = ACCOUNT;

test('a password signs in by username or e-mail, and its token is used from then on', async () => {
  const { accounts, monitoring, events } = await unmodified(
    { loginFixed: true },
    { credential: null },
  );
  await expect(monitoring.pods()).rejects.toMatchObject(failure('not-signed-in'));
  expect(await accounts.signInByUsername(` ${username} `, password)).toEqual({ username, email });
  expect(await accounts.signInByEmail(email, password)).toEqual({ username, email });
  expect(await monitoring.pods()).toHaveLength(3);
  expect(events.credentials.at(-1)).toEqual({ scheme: 'token', secret: TOKEN });
});

test.each([
  ['error: Object of type DeferredAttribute is not JSON serializable', /User\.email/],
  ["error: 'str' object has no attribute 'decode'", /PyJWT/],
])('"%s" is explained, and no other way in is tried', async (message, cause) => {
  const { accounts, requests } = await answering(refusal(message));
  const error = await accounts.signInByUsername(username, password).catch((thrown) => thrown);
  expect(error.message).toMatch(cause);
  expect(error.message).toMatch(/password is right.*API key/);
  expect(requests.map(({ path }) => path)).toEqual(['/loginByUsername']);
});

test('a wrong password or key leaves the current session alone', async () => {
  const { accounts, events } = await unmodified();
  await expect(accounts.signInByEmail('no@example.com', 'x')).rejects.toMatchObject(
    failure('wrong-password'),
  );
  await expect(accounts.signInWithApiKey('0'.repeat(40))).rejects.toMatchObject(
    failure('api-key-rejected'),
  );
  await expect(accounts.signInWithApiKey('short')).rejects.toMatchObject(
    failure('api-key-malformed'),
  );
  expect(events).toMatchObject({ credentials: [], ends: [] });
});

test('a pasted API key signs in, also for a user who may not list pods', async () => {
  for (const client of [await unmodified(), await answering(refusal('Permission denied.'))]) {
    await client.accounts.signInWithApiKey(` ${API_KEY}\n`);
    expect(client.events.credentials).toEqual([{ scheme: 'apikey', secret: API_KEY }]);
  }
});

test('AIOpsArena has no capabilities and no /login, and signing out is local', async () => {
  const { accounts, events } = await unmodified();
  expect(await accounts.capabilities()).toEqual([]);
  await expect(accounts.login(username, password)).rejects.toMatchObject(failure('route-missing'));
  await accounts.logout();
  expect(events).toMatchObject({ credentials: [null], ends: [] });
});

test.each([
  ['logout', 'GET', '/logout'],
  ['displayLogout', 'POST', '/display/user/logout'],
])('%s sends the token, and drops it even if the server fails', async (call, method, path) => {
  const { accounts, requests, events } = await answering(refusal('busy'));
  await expect(accounts[call]()).rejects.toMatchObject(failure('server-refused'));
  expect(requests).toMatchObject([{ method, path, headers: { authorization: `token ${TOKEN}` } }]);
  expect(events.credentials).toEqual([null]);
});

test("the lab's account routes give entities", async () => {
  const texts = { name: 'tester', email, phone: '', department: '运维', description: '' };
  const profile = {
    ...texts,
    avatar: 'https://tracker.example/a.png',
    ownRoles: ['admin'],
    createTime: '2025-03-01T08:00:00.000Z',
    lastEditTime: null,
  };
  const answers = {
    'POST /login': () => ({ token: 'issued' }),
    'GET /info': () => profile,
    'PUT /user/modify': (change) => ({ ...profile, ...change }),
    'GET /user/queryauthority': () => ({ home: true, dataMonitor: 1, rankings: false }),
    'GET /capabilities': () => ['simulated', 'outbox'],
    'GET /outbox': () => [{ to: email, subject: 'Code', text: 'x', time: profile.createTime }],
  };
  const { accounts } = await answering(({ method, path, json }) =>
    ok(answers[`${method} ${path}`](json)),
  );
  const createdAt = Date.UTC(2025, 2, 1, 8);
  const user = { ...texts, avatar: '', roles: ['admin'], createdAt, editedAt: null };
  expect(await accounts.login('tester', password)).toEqual({ username: 'tester', email: null });
  expect(await accounts.info()).toEqual(user);
  expect(await accounts.modify({ phone: '1' })).toEqual({ ...user, phone: '1' });
  expect(await accounts.authority()).toMatchObject({
    home: true,
    dataMonitor: true,
    rankings: false,
    userManagement: false,
  });
  expect(await accounts.capabilities()).toEqual(['simulated', 'outbox']);
  expect(await accounts.outbox()).toEqual([
    { to: email, subject: 'Code', text: 'x', time: createdAt },
  ]);
});

test('an empty profile asks for a new login', async () => {
  const { accounts } = await answering(ok(null));
  await expect(accounts.info()).rejects.toMatchObject(failure('verification-failed'));
});
