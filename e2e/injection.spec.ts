import { parse } from 'yaml';
import { ok, refusal } from '../src-main/client/testing/fakeServer';
import { API_KEY, startUnmodifiedServer } from '../src-main/client/testing/unmodifiedServer';
import { expect, test } from './support/app';
import { injectionControls } from './support/injection';

const DAY = 86_400;

test('faults are added, watched and deleted in the lab', async ({ launch }) => {
  test.slow();
  const app = await launch({ zone: 'Asia/Shanghai' });
  const { page } = app;
  const { panel, field, preview, confirm, toast, card, row, choose, open, submit, fill } =
    injectionControls(app);
  await app.enterLab();
  // Noon in Shanghai on a coming Thursday, the weekday on which Unix time began.
  const noon = Math.ceil(Date.now() / 1000 / (7 * DAY)) * 7 * DAY + 4 * 3600;
  const today = new Date(noon * 1000).toISOString().slice(0, 10);
  await app.moveLabClock({ set: noon });
  await app.goto('/faultInjection');
  const saved = () => app.call('faults.saved', { profileId: 'lab' });

  await test.step('messages stand beside the fields, and nothing typed is lost', async () => {
    await open('Stress');
    await submit();
    await expect(panel.getByText('Please fill in all fields.')).toBeVisible();
    await expect(field('Fault name')).toHaveAccessibleDescription('This field is required.');
    await fill({
      'Fault name': 'Cart CPU',
      'Source app': 'cartservice',
      Duration: '200',
      Workers: '0',
    });
    await expect(field('Fault name')).toHaveAccessibleDescription(/lower-case letters/);
    await expect(field('Duration')).toHaveAccessibleDescription(/check the duration format/);
    await expect(field('Workers')).toHaveAccessibleDescription(/at least 1/);
    await choose('Once');
    await fill({ 'Time (Asia/Shanghai)': `${today} 11:00` });
    await expect(field('Time (Asia/Shanghai)')).toHaveAccessibleDescription(
      'That time has passed.',
    );
    await app.checkScreen('form-errors');
    await panel.getByRole('button', { name: 'Cancel' }).click();
    await expect(page.getByRole('button', { name: /^Stress/ })).toBeFocused();
    await open('Stress');
    await expect(field('Fault name')).toHaveValue('Cart CPU');
  });

  await test.step('Enter submits, but not while composing', async () => {
    await fill({
      'Fault name': 'cart-cpu',
      Duration: '40m',
      Workers: '2',
      'Time (Asia/Shanghai)': `${today} 12:30`,
    });
    const blast = preview.getByRole('region', { name: 'Blast radius' });
    await expect(blast).toContainText('This hits all 3 replicas of cartservice.');
    await field('Pods to hit').getByText('cartservice-2', { exact: true }).click();
    await expect(blast).toHaveText(
      'Blast radius1 of the 3 replicas of cartservice is spared.Called bycheckoutservice, frontend',
    );
    await expect(preview).toContainText('Pods hitcartservice-0, cartservice-1Duration');
    await expect(preview.getByRole('cell')).toHaveText([
      `Thu ${today} 12:30`,
      `Thu ${today} 04:30`,
    ]);
    const wasHeld = await field('Fault name').evaluate(
      (input) =>
        !input.dispatchEvent(
          new KeyboardEvent('keydown', {
            key: 'Enter',
            isComposing: true,
            bubbles: true,
            cancelable: true,
          }),
        ),
    );
    expect(wasHeld).toBe(true);
    await field('Fault name').press('Enter');
    await expect(toast(`Saved cart-cpu. It fires at ${today} 12:30:00.`)).toBeVisible();
    await expect(card(/12:30:00, Scheduled, cart-cpu$/)).toBeInViewport();
  });

  await test.step('a drag on the calendar fills the form, which names overlaps', async () => {
    const { x, y } = await card(/cart-cpu$/).boundingBox();
    await page.mouse.move(x + 30, y - 20);
    await page.mouse.down();
    await page.mouse.move(x + 30, y + 20, { steps: 3 });
    await page.mouse.up();
    await expect(field('Time (Asia/Shanghai)')).toHaveValue(`${today} 12:15`);
    await expect(field('Duration')).toHaveValue('30m');
    await fill({
      'Fault name': 'cart-cpu',
      'Fault type': 'Network delay',
      'Source app': 'cartservice',
      'Target app': 'emailservice',
    });
    await field('Fault name').blur();
    await expect(field('Fault name')).toHaveAccessibleDescription(/already exists/);
    await fill({
      'Fault name': 'slow-link',
      Latency: '1.5s',
      Jitter: '10ms',
      'Correlation (%)': '25',
    });
    await expect(preview).toContainText(`cart-cpu ${today} 12:30:00 – 13:10:00, on the same pods`);
    await expect(preview).toContainText('cartservice never talks to emailservice');
    await app.checkScreen('form');
    await panel.getByRole('button', { name: 'Copy Chaos Mesh manifest' }).click();
    await expect.poll(async () => parse(await app.clipboard())?.kind).toBe('NetworkChaos');
    await submit();
    await expect(card(/slow-link$/)).toBeVisible();
  });

  await test.step('the other forms and repeats', async () => {
    const weekly = { 'Day of the week': 'Monday', 'Time (Asia/Shanghai)': '07:00' };
    for (const [type, timing, name, values] of [
      ['HTTP', 'Every week', 'monday', { Delay: '3s', ...weekly }],
      [
        'HTTP',
        'Every day',
        'abort',
        { 'Fault type': 'HTTP abort', 'Time (Asia/Shanghai)': '13:30' },
      ],
      [
        'Network',
        'Every week',
        'lossy',
        { 'Fault type': 'Packet loss', 'Target app': 'cartservice', 'Loss (%)': '30', ...weekly },
      ],
      [
        'Stress',
        'Every week',
        'hungry',
        { 'Fault type': 'Memory', 'Memory size': '256MB', ...weekly },
      ],
      ['Pod', 'As soon as possible', 'soon', {}],
    ]) {
      await open(type);
      await choose(timing);
      await fill({ 'Fault name': name, 'Source app': 'frontend', ...values });
      if (name === 'monday')
        await expect(preview.getByRole('cell')).toHaveText(
          Array(3)
            .fill([/^Mon .* 07:00$/, /^Sun .* 23:00$/])
            .flat(),
        );
      await submit();
      await expect(panel).toBeHidden();
    }
    const [soon, ...others] = await saved();
    expect(soon.fireTime - soon.createdAt).toBeGreaterThan(15_000);
    expect(soon.fireTime - soon.createdAt).toBeLessThan(95_000);
    expect(others.map(({ definition }) => definition)).toMatchObject([
      { effect: { template: 'memory', size: '256MB' } },
      { effect: { template: 'network-loss', loss: 30, targetapp: 'cartservice' } },
      { effect: { template: 'http-abort' }, schedule: '30 5 * * *' },
      { effect: { template: 'http-delay', delay: '3s' }, schedule: '0 23 * * 0' },
      { effect: { template: 'network-delay', latency: '1500ms', jitter: '10ms', correlation: 25 } },
      {
        effect: { template: 'cpu', workers: 2, load: 80 },
        pods: ['cartservice-0', 'cartservice-1'],
      },
    ]);
  });

  await test.step('states follow the clock, and only this page shows pending faults', async () => {
    await app.moveLabClock({ set: noon + 35 * 60 });
    await expect(card(/Active, cart-cpu$/)).toBeVisible();
    await expect(card(/Ended, soon$/)).toBeVisible();
    await expect(card(/Scheduled, abort$/)).toHaveCount(3);
    await app.checkScreen('injection');
    await app.goto('/home');
    await expect(page.getByLabel('Fault type')).toBeVisible();
    await expect(card(/Active, cart-cpu$/)).toBeVisible();
    await expect(card(/Scheduled/)).toHaveCount(0);
  });

  await test.step('right-click and the Delete key ask first, and the lab stops the fault', async () => {
    await card(/slow-link$/).click({ button: 'right' });
    await expect(confirm).toContainText('Deleting it stops it now.');
    await page.keyboard.press('Enter');
    await expect(confirm).toBeHidden();
    await card(/cart-cpu$/).press('Delete');
    await confirm.getByRole('button', { name: 'Delete' }).click();
    await expect(toast('Deleted cart-cpu.')).toBeVisible();
    await app.moveLabClock({ advance: 60 });
    await expect(card(/Ended, cart-cpu$/)).toBeVisible();
    await expect(card(/Active, slow-link$/)).toBeVisible();
  });

  await test.step('the list has tabs, pages, JSON and clones', async () => {
    await app.goto('/faultInjection');
    await choose('Saved faults');
    await expect(row('monday')).toContainText(/Scheduled.*HTTP delay.*Mondays 07:00/);
    await expect(row('slow-link')).toContainText('Active');
    await expect(row('soon')).toContainText('Ended');
    await page.getByRole('button', { name: 'Details of monday' }).click();
    await page.getByRole('button', { name: 'Copy JSON' }).click();
    await expect(page.locator('pre')).toContainText('"schedule": "0 23 * * 0"');
    await expect.poll(() => app.clipboard()).toContain('"delay": "3s"');
    await page.keyboard.press('Escape');

    const { definition } = (await saved())[0];
    for (const name of ['a', 'b', 'c', 'd'.repeat(63)]) {
      await app.call('faults.inject', { profileId: 'lab', definition: { ...definition, name } });
    }
    await page.getByRole('button', { name: 'Clone monday' }).click();
    await expect(field('Fault name')).toHaveValue('monday-2');
    await submit();
    await expect(row('monday-2')).toContainText('Mondays 07:00');
    await expect(page.locator('.saved-list tbody tr')).toHaveCount(10);
    await app.checkScreen('list');
    await page.getByRole('button', { name: 'Next page' }).click();
    await expect(page.locator('.saved-name')).toHaveText(['slow-link']);
    await page.getByRole('tab', { name: /^HTTP/ }).click();
    await expect(page.locator('.saved-name')).toHaveText(['monday-2', 'abort', 'monday']);
    await page.getByRole('region', { name: 'Month' }).getByRole('button', { name: today }).click();
    await card(/Active, slow-link$/).click();
    await app.checkScreen('details-saved');
    await page.getByRole('button', { name: 'Clone', exact: true }).click();
    await expect(field('Latency')).toHaveValue('1500ms');
  });

  await test.step('a lab starts a fault now, unless told otherwise', async () => {
    await expect(page.getByRole('radio', { name: 'Now' })).toBeChecked();
    await fill({
      'Fault name': 'at-once',
      'Fault type': 'Pod failure',
      'Source app': 'redis-cart',
    });
    await expect(preview).toContainText('Called bycartserviceFurther upcheckoutservice, frontend');
    await app.checkScreen('form-now');
    await submit();
    await expect(card(/Active, at-once$/)).toBeVisible();
    await open('Pod');
    await expect(preview).toContainText(/It overlaps.*at-once/);
    await page.keyboard.press('Escape');
    await app.moveLabClock({ advance: 5 });
    await app.button('Stop all').click();
    await open('Pod');
    await expect(preview).toContainText('No other saved fault runs at the same time.');
  });
});

test("AIOpsArena's quirks are told, and its failures lose nothing", async ({ launch }) => {
  test.slow();
  const server = await startUnmodifiedServer();
  const app = await launch({ zone: 'America/New_York' });
  const { page } = app;
  const { panel, field, preview, confirm, toast, card, row, choose, open, submit, fill } =
    injectionControls(app);
  const { routes } = server;
  const save = routes['POST /chaosmesh/inject'];
  try {
    const began = Math.floor(Date.now() / 60_000) * 60 - 600;
    const at = new Date(began * 1000);
    const schedule = `${at.getUTCMinutes()} ${at.getUTCHours()} * * *`;
    for (const [name, app, duration] of [
      ['running', 'frontend', '1h'],
      ['silent', 'emailservice', '1m'],
      ['broken', 'redis-cart', '1.5s'],
    ]) {
      save({
        json: { data: { name, app, pods: [`${app}-0`], duration, schedule, fault_type: 'pod' } },
      });
    }
    const truth = {
      timestamp: began + 20,
      cmdb_id_list: 'frontend-0',
      failure_type: 'pod-failure',
      duration: 3600,
    };
    routes['GET /chaosmesh/get'] = () => ok({ ground_truth: [truth] });
    routes['GET /chaosmesh/getfuture'] = () => refusal("Fetch fault injection plan failed:'.'");
    const profileId = await app.connect(server.url, API_KEY);
    await app.goto('/faultInjection');

    await test.step('a broken plan hides neither the history nor the list', async () => {
      await expect(page.getByRole('alert')).toContainText(/Pending faults are not shown.*broken/);
      await expect(card(/Active, running$/).first()).toBeVisible();
      await choose('Saved faults');
      await expect(row('broken')).toContainText('Invalid');
      await expect(row('silent')).toContainText('Never confirmed');
      await expect(row('running')).toContainText('Active');
    });

    await test.step('deleting says until when the fault stays, and how it went', async () => {
      await page.getByRole('button', { name: 'Delete running' }).click();
      const until = new Date((began + 3620) * 1000).toLocaleString('sv', {
        timeZone: 'America/New_York',
      });
      await expect(confirm).toContainText(`it stays active until ${until}.`);
      await app.checkScreen('delete');
      const remove = routes['POST /chaosmesh/delete'];
      let refuse;
      const refused = new Promise((resolve) => (refuse = resolve));
      routes['POST /chaosmesh/delete'] = () => refused;
      await confirm.getByRole('button', { name: 'Delete' }).click();
      await expect(toast('please wait')).toBeVisible();
      refuse(refusal('Delete fault failed:busy'));
      await expect(confirm.getByRole('alert')).toHaveText('Delete failed: busy');
      routes['POST /chaosmesh/delete'] = remove;
      await confirm.getByRole('button', { name: 'Delete' }).click();
      await expect(row('running')).toBeHidden();
    });

    await test.step('the preview names the server and warns', async () => {
      await open('HTTP');
      await fill({ 'Fault name': 'lost', 'Source app': 'frontend', Duration: '500ms' });
      await expect(page.getByRole('radio', { name: 'Now' })).toHaveCount(0);
      // The server lists one pod of frontend, and two of emailservice.
      await expect(field('Pods to hit')).toHaveText('frontend-0');
      await expect(field('Source app').locator('[label$="wrong port"] option:enabled')).toHaveText([
        'emailservice',
        'frontend',
      ]);
      await expect(preview).toContainText('at port 18080, but its requests arrive on 8080');
      await expect(field('Source app').locator('[label="No HTTP"] option')).toHaveText([
        'redis-cart',
      ]);
      await expect(preview).toContainText(`Test server ${server.url}`);
      await expect(preview).toContainText(/timed in ms.*leaves HTTP faults out.*again next year/);
      await app.checkScreen('form-warnings');
      await choose('Every day');
      await fill({
        'Fault type': 'Packet loss',
        'Target app': 'cartservice',
        'Time (America/New_York)': '09:00',
      });
      await expect(preview).toContainText(/fires at (08|10):00, not 09:00.*garbles packet loss/);
    });

    await test.step('the form outlives a refusal and an expired sign-in', async () => {
      routes['POST /chaosmesh/inject'] = () => refusal('Inject fault failed:disk full');
      await submit();
      await expect(panel.getByRole('alert')).toHaveText('Injection failed: disk full');
      routes['POST /chaosmesh/inject'] = () => refusal('Token expired');
      await submit();
      await expect(page).toHaveURL(/#\/login/);
      await app.call('session.signIn', { profileId, signIn: { by: 'apiKey', key: API_KEY } });
      await app.goto('/faultInjection?pane=list');
      await expect(field('Fault name')).toHaveValue('lost');
      await expect(field('Time (America/New_York)')).toHaveValue('09:00');
    });

    await test.step('a lost reply is one request, and the list reloads', async () => {
      let requests = 0;
      routes['POST /chaosmesh/inject'] = (request, response) => {
        requests++;
        save(request);
        response.destroy();
      };
      await submit();
      await expect(toast('Outcome unknown')).toBeVisible();
      await expect(panel).toContainText('the reloaded list holds lost');
      await expect(row('lost')).toBeVisible();
      expect(requests).toBe(1);
    });

    await test.step('a repeat is offered as one-offs, and names that would not fire are caught', async () => {
      routes['POST /chaosmesh/inject'] = save;
      await fill({ 'Fault type': 'CPU' });
      await fill({ 'Fault name': 'no', Duration: '1m', Workers: '9000' });
      await submit();
      await expect(panel.getByRole('alert')).toHaveText([/without quotes/, /at most 8,192/]);
      await fill({ 'Fault name': 'running', Workers: '1' });
      await expect(preview).toContainText(/only the first time.*running has fired on this server/);
      await app.checkScreen('form-repeat');
      await panel.getByText('Save the next firings as one-off faults').click();
      await fill({ 'Number of firings': '3' });
      await expect(preview).toContainText(/running-\d{6}-\d{4}.*Next 3 firings/);
      await expect(preview).not.toContainText(/only the first time|has fired/);
      await app.checkScreen('form-one-offs');
      await submit();
      await expect(toast('Saved one-off faults: 3')).toBeVisible();
      const saved = await app.call('faults.saved', { profileId });
      expect(saved.filter(({ name }) => name.startsWith('running-'))).toMatchObject(
        Array(3).fill({ repeat: 'once', template: 'cpu' }),
      );
    });
  } finally {
    await server.close();
  }
});
