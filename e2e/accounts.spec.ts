import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { json, ok, refusal } from '../src-main/client/testing/fakeServer';
import { ACCOUNT, API_KEY, TOKEN } from '../src-main/client/testing/unmodifiedServer';
import { expect, test } from './support/app';
import { filesHolding, keyringSecrets } from './support/secrets';

const alerts = (page) => page.getByRole('main').getByRole('alert');
const mode = (page, name) => page.getByRole('radio', { name }).click();

async function addServer(app, name, url) {
  await app.button('Add server').click();
  await app.fill({ Name: name, Address: url }, app.page.getByRole('dialog'));
  await app.button('Save').click();
  await expect(app.page.getByRole('dialog')).toHaveCount(0);
}

test('an unmodified server: its prefix is found, its login bugs explained, and a key gets in', async ({
  app,
  serve,
}) => {
  const { page } = app;
  const server = await serve({ prefix: '/api' });

  await test.step('the guard keeps the wanted path and query', async () => {
    await app.checkScreen('login');
    await app.goto('/userCenter?tab=a%20b');
    await expect(page.getByText('Please log in first.')).toBeVisible();
    await expect(page.getByRole('navigation')).toHaveCount(0);
  });

  await test.step('Test connection', async () => {
    await app.button('Add server').click();
    await app.fill({ Address: 'ftp://nowhere' });
    await app.button('Test connection').click();
    await expect(page.getByRole('dialog').getByRole('alert')).toContainText('http or https URL');
    await app.fill({ Address: server.url.replace('http://', '') });
    await app.button('Test connection').click();
    await expect(page.getByLabel('Address')).toHaveValue(`${server.url}/api`);
    await app.button('Save').click();
    await expect(page.getByText('This field is required.')).toBeVisible();
    await app.fill({ Name: '<b>Rack 4</b>' });
    await app.checkScreen('server-dialog');
    await app.button('Save').click();
    await expect(page.getByRole('dialog')).toHaveCount(0);
  });

  await test.step('fields are checked before anything is sent', async () => {
    const sent = server.requests.length;
    await app.button('Log in').click();
    await expect(alerts(page)).toHaveText(['Enter a username.', 'Enter a password.']);
    await mode(page, 'E-mail');
    await page.getByRole('textbox', { name: 'E-mail' }).fill('tester@');
    await app.button('Log in').click();
    await expect(alerts(page).first()).toHaveText('Enter a correct e-mail address.');
    expect(server.requests).toHaveLength(sent);
  });

  await test.step('both errors for a correct password are explained', async () => {
    await page.getByRole('textbox', { name: 'E-mail' }).fill(ACCOUNT.email);
    await app.fill({ Password: ACCOUNT.password });
    await page.keyboard.press('Enter');
    await expect(alerts(page)).toContainText('a bug in the unmodified AIOpsArena server');
    server.routes['POST /loginByUsername'] = () =>
      refusal("error: 'str' object has no attribute 'decode'");
    await mode(page, 'Username');
    await page.getByRole('textbox', { name: 'Username' }).fill(` ${ACCOUNT.username} `);
    await page.keyboard.press('Enter');
    await expect(alerts(page)).toContainText('PyJWT 2');
    expect(server.requests.at(-1).json).toEqual({
      username: ACCOUNT.username,
      password: ACCOUNT.password,
    });
  });

  await test.step('an API key signs in, and the redirect is honoured', async () => {
    await mode(page, 'API key');
    await app.fill({ 'API key': 'f'.repeat(40) });
    await app.button('Log in').click();
    await expect(alerts(page)).toHaveText('The server does not know this API key.');
    await app.fill({ 'API key': API_KEY });
    await app.button('Log in').click();
    await expect(page).toHaveURL(/#\/userCenter\?tab=a%20b$/);
    await expect(page.getByRole('button', { name: /Source/ })).toContainText('<b>Rack 4</b>');
  });

  await test.step('without profile and authority routes, all menus show and nothing fails', async () => {
    await expect(page.getByText('This server keeps no profiles.')).toBeVisible();
    await expect(app.button('Edit')).toHaveCount(0);
    await expect(page.getByRole('button', { name: /Account/ })).toContainText('User');
    await expect(page.getByRole('navigation', { name: 'Main' }).getByRole('link')).toHaveCount(9);
    await app.checkScreen('user-centre-server');
    expect(server.requests.filter(({ path }) => /backdoor|info|authority/.test(path))).toEqual([]);
  });
});

test('each server has its token in the keyring alone, through rotation, restart and expiry', async ({
  launch,
  serve,
  scratch,
}) => {
  const home = join(scratch, 'home');
  const [first, second] = [await serve({ loginFixed: true }), await serve()];
  let app = await launch();
  await addServer(app, 'First', first.url);
  await app.page.getByRole('textbox', { name: 'Username' }).fill(ACCOUNT.username);
  await app.fill({ Password: ACCOUNT.password });
  await app.button('Log in').click();
  await expect(app.page.getByRole('button', { name: /Account/ })).toContainText(ACCOUNT.username);
  await app.connect(second.url, API_KEY, 'Second');
  expect((await keyringSecrets(home)).toSorted()).toEqual([`apikey ${API_KEY}`, `token ${TOKEN}`]);
  expect(JSON.stringify(await app.call('app.state'))).not.toMatch(
    new RegExp(`${TOKEN}|${API_KEY}`),
  );

  await test.step('a restart keeps both, and no file holds either', async () => {
    await app.close();
    for (const secret of [TOKEN, API_KEY, ACCOUNT.password])
      expect(filesHolding(secret, scratch)).toEqual([]);
    app = await launch();
    await expect(app.page.getByRole('button', { name: /Source/ })).toContainText('Second');
    await app.choose(/Source/, /First/);
    await expect(app.page.getByRole('button', { name: /Account/ })).toContainText(ACCOUNT.username);
  });

  await test.step('a rotated token is stored, and a rejected one ends the session', async () => {
    await app.goto('/userCenter');
    await expect(app.page.locator('.profile-head')).toBeVisible();
    first.routes['GET /info'] = () =>
      json(200, ok({ name: 'tester' }).body, { authorization: 'token rotated.token' });
    await app.call('account.profile');
    await expect.poll(() => keyringSecrets(home)).toContain('token rotated.token');
    // This server knows only the first token.
    await expect(app.call('account.profile')).rejects.toThrow(/session-rejected|not-signed-in/);
    await expect(app.page.getByText('The server no longer accepts your session.')).toBeVisible();
    await expect(app.page).toHaveURL(/#\/login\?redirect=%2FuserCenter/);
    await expect.poll(() => keyringSecrets(home)).toEqual([`apikey ${API_KEY}`]);
  });

  await test.step('a profile moved to another address loses its token', async () => {
    await app.page.getByLabel('Server', { exact: true }).selectOption({ label: 'Second' });
    await expect(app.button('Continue with the kept login')).toBeVisible();
    await app.button('Edit server').click();
    await app.fill({ Address: first.url });
    await app.button('Save').click();
    await expect.poll(() => keyringSecrets(home)).toEqual([]);
    await expect(app.page.getByRole('dialog')).toHaveCount(0);
    await app.button('Edit server').click();
    await app.button('Remove').click();
    await app.button('Remove', app.page.getByRole('dialog', { name: 'Remove' })).click();
    await expect(app.page.getByRole('option')).toHaveText(['First', 'Built-in lab']);
  });
});

test('without a keyring the app works, says so, and forgets the sign-in', async ({
  launch,
  scratch,
}) => {
  const env = { DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(scratch, 'no-bus')}` };
  const app = await launch({ env });
  await app.enterLab();
  await expect(app.page.getByText('this login is kept in memory')).toBeVisible();
  await app.close();

  const again = await launch({ env });
  await again.enterLab();
  await expect(again.page.getByRole('button', { name: /Account/ })).toContainText('owner');
});

test('in the lab: register, reset the password, edit the profile and log out', async ({
  app,
  scratch,
}) => {
  const { page } = app;
  const email = 'newcomer@example.com';
  const mailedCode = async () => {
    await app.button('The lab’s outbox').click();
    const mail = page.getByRole('article').first();
    await expect(mail).toContainText(email);
    const [, code] = /code is (\w{6})/.exec(await mail.locator('pre').innerText());
    await app.button('Close').click();
    return code;
  };

  await test.step('registration checks its fields, and waits 60 s between codes', async () => {
    await app.goto('/home');
    await expect(page.getByText('Please log in first.')).toBeVisible();
    await page.getByRole('link', { name: 'Register' }).click();
    await app.fill({ Password: 'short1', 'Repeat password': 'other' });
    await app.button('Register').click();
    await expect(alerts(page)).toHaveText([
      'Enter a username.',
      'Enter an e-mail address.',
      'Enter the code from the e-mail.',
      'Use 8 to 15 characters, with at least one letter and one digit.',
      'The two passwords do not match.',
    ]);
    await app.checkScreen('register');
    await app.fill({
      Username: 'newcomer',
      'E-mail': email,
      Password: 'first-pass1',
      'Repeat password': 'first-pass1',
    });
    await page.clock.setFixedTime(1_800_000_000_000);
    await app.button('Send code').click();
    await expect(app.button('Send again in 60 s')).toBeDisabled();
    await page.clock.setFixedTime(1_800_000_059_000);
    await expect(app.button('Send again in 1 s')).toBeDisabled();
    await page.clock.setFixedTime(1_800_000_060_000);
    await expect(app.button('Send code')).toBeEnabled();
    await page.clock.setSystemTime(Date.now());
    await app.fill({ 'E-mail code': 'WRONG0' });
    await app.button('Register').click();
    await expect(alerts(page)).toHaveText('The verification code is wrong or has expired.');
    await app.fill({ 'E-mail code': await mailedCode() });
    await app.button('Register').click();
    await expect(app.button('Log in')).toBeVisible();
    await expect(page).toHaveURL(/#\/login\?redirect/);
    await expect(page.getByText('Please log in first.')).toHaveCount(0);
  });

  await test.step('a reset replaces the password', async () => {
    const { lab } = await app.call('app.state');
    await fetch(`${lab.url}/lab/clock`, { method: 'POST', body: '{"advance":61}' });
    await page.getByRole('link', { name: 'Forgot password?' }).click();
    await app.fill({
      'E-mail': email,
      Password: 'second-pass2',
      'Repeat password': 'second-pass2',
    });
    await app.button('Send code').click();
    await expect(page.getByRole('button', { name: /Send again/ })).toBeVisible();
    await app.fill({ 'E-mail code': await mailedCode() });
    await app.checkScreen('reset');
    await app.button('Reset password').click();
    await mode(page, 'E-mail');
    await page.getByRole('textbox', { name: 'E-mail' }).fill(email);
    await app.fill({ Password: 'first-pass1' });
    await app.button('Log in').click();
    await expect(alerts(page)).toHaveText('The account or password is wrong.');
    await app.fill({ Password: 'second-pass2' });
    await app.button('Log in').click();
    await expect(page.getByRole('button', { name: /Account/ })).toContainText('newcomer Guest');
  });

  await test.step('menus and routes follow the authority', async () => {
    const links = page.getByRole('navigation', { name: 'Main' }).getByRole('link');
    await expect(links.filter({ hasText: 'Data monitor' })).toBeVisible();
    await expect(links.filter({ hasText: /Fault injection|Algorithms/ })).toHaveCount(0);
    await app.goto('/faultInjection');
    await expect(page.getByText('Your role cannot open this screen')).toBeVisible();
  });

  await test.step('the user centre is disabled until Edit', async () => {
    await app.choose(/Account/, 'User centre');
    await expect(page.getByLabel('Department')).toBeDisabled();
    await app.button('Edit').click();
    await app.fill({ 'E-mail': 'broken', Department: '可靠性 <SRE>' });
    await expect(alerts(page)).toHaveText('Enter a correct e-mail address.');
    await app.fill({ 'E-mail': email, Name: 'owner' });
    await app.button('Save').click();
    await expect(alerts(page)).toContainText('Personal info update failed.');
    await app.fill({ Name: 'renamed' });
    const picture = join(scratch, 'avatar.png');
    writeFileSync(picture, await page.screenshot());
    await page.locator('input[type=file]').setInputFiles(picture);
    await expect(page.getByRole('img', { name: 'Avatar' })).toBeVisible();
    await app.button('Save').click();
    await expect(page.getByRole('button', { name: /Account/ })).toContainText('renamed');
    await expect(page.getByLabel('Department')).toBeDisabled();
    expect(await app.call('account.profile')).toMatchObject({
      department: '可靠性 <SRE>',
      avatar: expect.stringMatching(/^data:image\/webp/),
    });
    await app.checkScreen('user-centre');
  });

  await test.step('a guest cannot read the outbox', async () => {
    await expect(app.call('lab.outbox')).rejects.toThrow('permission-denied');
    await expect(app.button('The lab’s outbox')).toHaveCount(0);
  });

  await test.step('logout revokes the token', async () => {
    const token = (await keyringSecrets(join(scratch, 'home'))).find((secret) =>
      secret.startsWith('token'),
    );
    const { lab } = await app.call('app.state');
    const ask = async () =>
      (await (await fetch(`${lab.url}/info`, { headers: { authorization: token } })).json()).code;
    expect(await ask()).toBe(0);
    await app.choose(/Account/, 'Log out');
    await expect(page).toHaveURL(/#\/login\?redirect=%2Fhome/);
    await expect.poll(ask).toBe(1);
  });
});
