import { expect, test } from './support/app';

const ACCOUNT = { username: 'on-call', password: 'first-pass1' };
const FORMS = [
  ['/algorithmManagement', 'Import algorithm', { 'Algorithm name': 'mine' }],
  ['/algorithmTemplate', 'Create template', { 'Template name': 'kinds' }],
  ['/rankings', 'Add data set', { 'Data set name': '六月', From: '2025-06-01 10:00:00' }],
  ['/userManagement/role', 'Add role', { Role: '值班', Rank: '9' }],
];

test('a half-filled dialog survives an expired token, but not its own Cancel', async ({ app }) => {
  const { page } = app;
  const dialog = page.locator('.bp6-dialog');
  const field = (label) => dialog.getByLabel(label, { exact: true });
  async function signIn() {
    await app.call('session.signIn', { profileId: 'lab', signIn: { by: 'username', ...ACCOUNT } });
    await expect(page.getByRole('navigation', { name: 'Main' })).toBeVisible();
  }
  await app.enterLab();
  await app.call('users.save', {
    id: null,
    name: ACCOUNT.username,
    password: ACCOUNT.password,
    email: 'on-call@example.com',
    phone: '',
    department: '',
    description: '',
    roles: ['admin'],
  });
  await signIn();

  for (const [path, opener, values] of FORMS) {
    await app.goto(path);
    await app.button(opener).first().click();
    await app.fill(values, dialog);
    await expect(app.moveLabClock({ advance: 25 * 3600 })).rejects.toThrow('account.profile');
    await expect(page).toHaveURL(/#\/login/);
    await app.fill({ Username: ACCOUNT.username, Password: ACCOUNT.password });
    await page.keyboard.press('Enter');

    await app.button(opener).first().click();
    for (const [label, value] of Object.entries(values)) {
      await expect(field(label)).toHaveValue(value);
    }
    await app.button('Cancel', dialog).click();
    await app.button(opener).first().click();
    await expect(field(Object.keys(values)[0])).toHaveValue('');
    await app.button('Cancel', dialog).click();
  }
});
