import { once } from 'node:events';
import { join } from 'node:path';
import { ok } from '../src-main/client/testing/fakeServer';
import { API_KEY } from '../src-main/client/testing/unmodifiedServer';
import { readZip } from '../src-main/client/testing/zips';
import { expect, test } from './support/app';

const INJECT = 'POST /chaosmesh/inject';
const SLOW = { timeout: 200_000 };

async function plan(app, ticks, values) {
  await app.goto('/faultInjection');
  await app.page.getByRole('button', { name: 'Plan a campaign' }).click();
  const form = app.page.getByRole('form', { name: 'New campaign' });
  for (const label of ticks) await form.getByText(label, { exact: true }).click();
  await app.fill({ Name: 'trial', Duration: '1m', 'Cool-down': '2m', ...values }, form);
}

const auditRows = ({ page }) => page.getByRole('table', { name: 'Labels' }).locator('tbody tr');

test('a simulated campaign leads through its audit to a ranking', async ({ app, scratch }) => {
  test.slow();
  const { page } = app;
  await app.enterLab();
  const preview = page.getByRole('region', { name: 'Preview' });

  await test.step('one form gives a plan on the calendar, and says what is wrong', async () => {
    await plan(app, ['CPU', 'HTTP abort', 'cartservice'], {
      'Fault-free controls': '1',
      'First fault (UTC)': '2031-05-06 09:00',
      Repeats: '0',
    });
    await expect(page.getByRole('alert')).toHaveText('Use a whole number from 1 to 500.');
    await app.fill({ Repeats: '1' });
    await app.button('Services: Choose all').click();
    await expect(preview).toContainText('19 faults');
    await app.fill({ 'Load (%)': '5..100:5', Repeats: '2' });
    await expect(preview).toContainText('has room for 200 more, so it cannot be sent 418');
    await app.checkScreen('campaign-strengths');
    await app.fill({ 'Load (%)': '80', Repeats: '1' });
    await app.button('Services: Choose none').click();
    await app.button('Simulate now').click();
    await expect(page.getByRole('alert')).toHaveText('Choose at least one service.');
    await page.getByText('cartservice', { exact: true }).click();
    await expect(preview).toContainText('2 faults · 1 control · 14 min');
    await expect(preview.locator('.fault-card')).toHaveCount(3);
    await expect(preview).toContainText(
      'It hits 3 pods of cartservice. No replica is spared in cartservice. These depend on them: checkoutservice, frontend.',
    );
    await app.checkScreen('campaign-plan');
  });

  await test.step('the simulation opens, marked simulated', async () => {
    await app.saveTo(join(scratch, 'trial.zip'));
    await app.button('Simulate now').click();
    await expect(page.locator('.archive-figures')).toContainText('2 faults', SLOW);
    expect(await app.suggestedPath()).toMatch(/trial-simulated\.zip$/);
    expect((await app.call('app.state')).archive.summary.simulated).toBe(true);
  });

  await test.step('the audit finds the faults visible and the control quiet', async () => {
    await page.getByRole('link', { name: 'Audit labels' }).click();
    await expect(page.getByText('Telemetry checked: 3 of 3')).toBeVisible();
    const abort = auditRows(app).filter({ hasText: 'HTTP abort' });
    await expect(abort).toContainText(/Recorded–(100%){3}Visiblecartservice/);
    await expect(auditRows(app).filter({ hasText: 'Control' })).toContainText('None visible');
    await expect(auditRows(app).filter({ hasText: 'CPU' })).toContainText('workers=1 load=80');
    await app.checkScreen('campaign-audit');
    const start = Date.parse(`${await abort.getByRole('link').textContent()}Z`);
    await abort.getByRole('link').click();
    await expect(page).toHaveURL(new RegExp(`evidence\\?from=${start}&to=${start + 60_000}`));
    await page.goBack();
  });

  await test.step('algorithms are ranked on it, and a miss opens its evidence', async () => {
    const { id } = (await app.call('app.state')).archive;
    const dialog = page.getByRole('dialog');
    await app.button('Rank algorithms on it').click();
    await expect(dialog.getByLabel('Data set name')).toHaveValue('trial');
    await app.button('Add', dialog).click();
    await app.fill({ 'Record name': 'first' });
    await dialog.getByLabel('Algorithm type').selectOption({ label: 'Root cause localisation' });
    await dialog.getByText('chance-ranker', { exact: true }).click();
    await expect(dialog).toContainText('2 faults', SLOW);
    await app.button('Add', dialog).click();
    await app.button('Details of first').click();

    const miss = page.getByRole('button', { name: /said/ });
    const missed = page.getByRole('row').filter({ has: miss }).first();
    await expect(missed).toContainText('cartservice', SLOW);
    const start = Date.parse(`${await missed.locator('td').first().innerText()}Z`);
    await miss.first().click();
    await expect(page).toHaveURL(new RegExp(`evidence\\?from=${start}&`));
    await expect(page.locator('.evidence-page')).toContainText('cartservice', SLOW);
    expect((await app.call('app.state')).archive.id).toBe(id);
  });
});

test('a campaign on AIOpsArena survives a killed app, and gets its HTTP labels back', async ({
  launch,
  serve,
  scratch,
}) => {
  // The server has recorded a CPU fault on emailservice in the minute after its `start`.
  const first = Math.ceil(Date.now() / 3_600_000 + 1) * 3600;
  const server = await serve({ start: first - 60 });
  const { routes, requests } = server;
  const save = routes[INJECT];
  const saved = () =>
    JSON.parse(routes['GET /chaosmesh/fetch']().body).data.map(({ name }) => name);
  const startText = new Date(first * 1000).toISOString().slice(0, 16).replace('T', ' ');
  let app = await launch();
  const profileId = await app.connect(server.url, API_KEY);
  const card = () => app.page.getByRole('region', { name: 'trial' });
  const confirm = async (name) => {
    await app.button(name, card()).click();
    await app.button(name, app.page.getByRole('dialog')).click();
  };

  await test.step('the preview names overlaps, and offers no simulation', async () => {
    const date = new Date(first * 1000);
    const definition = {
      ...{ name: 'nightly', app: 'frontend', pods: ['frontend-0'], duration: '4m' },
      schedule: `0 ${date.getUTCHours()} * * *`,
      effect: { template: 'pod' },
    };
    await app.call('faults.inject', { profileId, definition });
    await plan(app, ['HTTP abort', 'Memory', 'cartservice'], {
      Repeats: '3',
      'First fault (UTC)': startText,
    });
    await expect(
      app.page.getByText('Saved faults overlap 2 slots of the plan: nightly'),
    ).toBeVisible();
    await expect(app.page.locator('.fault-card[data-background]')).toHaveText([/nightly/]);
    await expect(app.page.locator('.day-counts')).not.toContainText('Pod failure');
    await expect(app.button('Simulate now')).toHaveCount(0);
    await expect(app.page.getByText('The server lists no pod of cartservice.')).toBeVisible();
    await app.checkScreen('campaign-overlaps');
  });

  await test.step('pods that changed after the preview send nothing', async () => {
    const listPods = routes['GET /podlist'];
    routes['GET /podlist'] = () => ok(['cartservice-7']);
    const dialog = app.page.getByRole('dialog');
    await app.button('Submit…').click();
    await app.button('Submit', dialog).click();
    await expect(dialog.getByRole('alert')).toContainText('changed after the preview');
    await expect(dialog).toContainText('It hits 1 pod of cartservice.');
    expect(saved()).toEqual(['nightly']);

    routes['GET /podlist'] = listPods;
    await app.button('Submit', dialog).click();
    await expect(dialog).toContainText('It hits 3 pods of cartservice.');
    await app.button('Cancel', dialog).click();
  });

  await test.step('the app is killed while the third answer is awaited, and resumes', async () => {
    routes[INJECT] = (request) => {
      const answer = save(request);
      return request.json.data.name.endsWith('-003') ? undefined : answer;
    };
    await app.button('Submit…').click();
    await app.button('Submit').click();
    await expect.poll(saved).toContainEqual(expect.stringMatching(/^trial-\d{6}-\d{4}-003$/));
    await expect(card().getByRole('progressbar')).toBeVisible();
    const process = app.electron.process();
    process.kill('SIGKILL');
    await once(process, 'exit');

    app = await launch();
    await app.call('session.signIn', { profileId, signIn: { by: 'apiKey', key: API_KEY } });
    await app.goto('/faultInjection/campaigns?pane=list');
    await expect(card()).toContainText('3 scheduled3 not sent');
    await app.checkScreen('campaign-interrupted');
    await app.button('Resume').click();
    await expect(card()).toContainText('6 scheduled');
    expect(requests.filter(({ json }) => json?.data?.name.startsWith('trial'))).toHaveLength(6);
  });

  await test.step('the rest is cancelled, and the finished faults are removed', async () => {
    // The server's clock jumps to the cool-down of the second fault, and later past it.
    const setClock = async (seconds) => {
      const offset = (first + seconds) * 1000 - Date.now();
      for (const [name, route] of Object.entries(routes)) {
        routes[name] = async (request, response) => {
          const answer = await route(request, response);
          response.setHeader('date', new Date(Date.now() + offset).toUTCString());
          return answer;
        };
      }
      await app.call('faults.saved', { profileId });
    };
    await setClock(260);
    await confirm('Cancel the rest');
    await expect(card()).toContainText('2 finished4 cancelled');
    await setClock(600);
    await expect(card()).toContainText('2 finished faults are still saved on the server. It fires');
    await confirm('Remove finished faults');
    await expect(card()).toContainText('2 removed');
    expect(await app.call('faults.saved', { profileId })).toMatchObject([{ name: 'nightly' }]);
  });

  const expectAudit = async () => {
    const row = (text) => auditRows(app).filter({ hasText: text });
    await expect(row('Unconfirmed')).toContainText('HTTP abort');
    await expect(row('Not recorded')).toContainText('Memory');
    await expect(row('Not planned')).toContainText('emailservice');
    await expect(row('Not run')).toHaveCount(4);
    await expect(app.page.getByText('Telemetry checked: 3 of 3')).toBeVisible();
  };

  await test.step('the audit sets the plan against the record', async () => {
    await app.button('Audit labels').click();
    await app.button('Check telemetry').click();
    await expectAudit();
    await app.checkScreen('campaign-audit-server');
    await app.button('2 overlapping').click();
    await expect(auditRows(app)).toHaveCount(2);
  });

  await test.step('the saved data set holds the HTTP fault, unconfirmed', async () => {
    const path = join(scratch, 'trial.zip');
    await app.saveTo(path);
    await app.button('Save data set').click();
    await expect(app.page.getByText('Saved trial.zip')).toBeVisible();
    const labels = JSON.parse((await readZip(path))['groundtruth/groundtruth.json']);
    expect(labels.failure_type.filter((_, row) => labels.unconfirmed[row])).toEqual(
      Array(3).fill('http-abort'),
    );
    await app.openArchive(path);
    await app.page.getByRole('link', { name: 'Audit labels' }).click();
    await expectAudit();
  });
});
