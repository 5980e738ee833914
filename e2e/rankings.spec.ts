import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { BUILT_IN_ALGORITHMS } from '../src-main/evaluation/algorithms';
import { T0, writeExportZip } from '../src-main/library/testing/exports';
import { refusal } from '../src-main/client/testing/fakeServer';
import { readZip } from '../src-main/client/testing/zips';
import { API_KEY } from '../src-main/client/testing/unmodifiedServer';
import { expect, test } from './support/app';
import { recordedAnswers } from './support/recorded';

const MINUTE = 60_000;
/** For work that takes seconds alone, and far longer on a busy machine. */
const SLOW = { timeout: 400_000 };
const wall = (time) => new Date(time).toISOString().slice(0, 19).replace('T', ' ');

function rankings(app, scratch) {
  const { page } = app;
  const dialog = page.getByRole('dialog');
  const region = (name) => page.getByRole('region', { name, exact: true });
  const rows = (name) => region(name).locator('tbody tr');
  const row = (name, text) => rows(name).filter({ has: page.getByText(text, { exact: true }) });
  const press = (name) => app.button(name, dialog).click();
  let saved = 0;
  return {
    dialog,
    region,
    rows,
    row,
    press,
    tick: (label, within = dialog) =>
      within.locator('label').getByText(label, { exact: true }).click(),
    showType: (label) => page.getByLabel('Algorithm type').selectOption({ label }),
    async submit(name) {
      await press(name);
      await expect(dialog).toHaveCount(0);
    },
    /** The text of a section's export. */
    async exported(section, format) {
      const path = join(scratch, `export-${saved++}`);
      await app.saveTo(path);
      await app.button(`Export as ${format}`, region(section)).click();
      await expect.poll(() => existsSync(path)).toBe(true);
      return readFileSync(path, 'utf8');
    },
  };
}

const csvRows = (text) => parse(text, { bom: true, columns: true });
const openArchive = async (app) => (await app.call('app.state')).archive;

test('the starter fills the rankings, which export and lead to evidence', async ({
  app,
  scratch,
}) => {
  test.slow();
  const { page } = app;
  const { region, rows, row, tick, showType, exported } = rankings(app, scratch);
  await app.enterLab();
  let starter;

  await test.step('starter', async () => {
    await app.goto('/rankings');
    await expect(region('Evaluation records')).toContainText('No records of this type');
    await app.checkScreen('rankings-empty');
    await app.button('Rank the built-in algorithms').click();
    await expect(rows('Evaluation records')).toContainText(/starter.*of \d+ done/);
    starter = await app.call('rankings.starter');
    for (const type of ['Failure classification', 'Root cause localisation', 'Anomaly detection']) {
      await showType(type);
      await expect(rows('Evaluation records').locator('td').nth(2)).toHaveText(/^\d+$/, SLOW);
    }
    await expect(rows('Medal board').last()).toHaveText(/^chance-detectorBlind00010$/);
    await expect(rows('Medal board').first()).toHaveText(/Blind10001$/);
    await expect(region('Medal board')).toContainText('simulated');
    await expect(region('Medal board')).not.toContainText('works them out');
    await region('Data sets').getByText('1 leak').first().click();
    await expect(
      region('Data sets')
        .getByText(/start 5 minutes apart/)
        .first(),
    ).toBeVisible();
    await app.checkScreen('rankings');
  });

  await test.step('each built-in algorithm ran once, however often the starter is asked', async () => {
    expect(await app.call('rankings.starter')).toEqual(starter);
    expect(starter.records.map(({ typeId }) => typeId)).toEqual([1, 2, 3]);
    const tested = (await app.call('datasets.list')).find(({ id }) => id === starter.datasetId);
    expect(tested.details).toMatchObject({ origin: 'starter', simulated: true, failure: null });

    const runs = [];
    for (const { id, typeId } of starter.records) {
      const scored = { typeId, mode: 'textbook' };
      const { standings } = await app.call('records.detail', { ...scored, recordId: id });
      runs.push(...standings.map(({ details }) => details));
      const { records, medals } = await app.call('rankings.overview', scored);
      expect(records).toHaveLength(1);
      expect(medals.some(({ byIndicator }) => Object.values(byIndicator)[0].gold === 1)).toBe(true);
    }
    expect(runs.map(({ algorithmName }) => algorithmName).sort()).toEqual(
      BUILT_IN_ALGORITHMS.map(({ name }) => name).sort(),
    );
    for (const run of runs) {
      expect(run).toMatchObject({
        status: 'finished',
        blind: true,
        simulated: true,
        overlap: null,
        datasetHash: tested.details.hash,
        judgement: { selfReported: false },
      });
      expect(new Set(run.judgement.cases.map(({ fault }) => fault.type)).size).toBe(7);
    }
  });

  await test.step('adjusted F1 and the reference switch', async () => {
    const groups = region('Scores').locator('thead tr').first().locator('th');
    const precision = row('Scores', 'chance-detector').locator('td').nth(1);
    await app.button('Details of starter').click();
    await expect(groups).toContainText(['point_based_f1', 'point_adjusted_f1', 'range_based_f1']);
    await expect(precision).toHaveText(/^0\.\d{3}\[0\.\d\d, 0\.\d\d\]$/);
    const textbook = parseFloat(await precision.innerText());
    await expect(page.getByText(/start 5 minutes apart/)).toBeVisible();
    await expect(region('Scores').locator('tfoot')).toContainText('Always alarm');
    await app.checkScreen('rankings-anomaly');
    await page.getByRole('radio', { name: 'Reference' }).click();
    await expect(groups).toHaveCount(4);
    await expect(precision).toHaveText(/^0\.\d\d$/);
    // The reference's precision is accuracy, which rewards a detector that is mostly silent.
    expect(parseFloat(await precision.innerText())).toBeGreaterThan(textbook + 0.1);
    await page.getByRole('radio', { name: 'Textbook' }).click();
  });

  await test.step('root cause tables', async () => {
    await showType('Root cause localisation');
    await app.button('Details of starter').click();
    await expect(rows('Scores').first()).toContainText(/BlindService level.*Gold/);
    await expect(rows('Scores').last()).toContainText(/chance-ranker.*Strawberry/);
    await expect(rows('By fault type')).toHaveCount(7);
    await expect(rows('By case')).toHaveCount(7);
    const ranked = await rows('Scores').locator('th .variant-text').allInnerTexts();
    for (const table of ['By fault type', 'By case']) {
      expect((await region(table).locator('thead th').allInnerTexts()).slice(2)).toEqual(ranked);
    }
    await expect(rows('Runs').first()).toContainText(/Finished[0-9a-f]{128}0/);
    await app.checkScreen('rankings-root-cause');
    await region('Runs').scrollIntoViewIfNeeded();
    await app.checkScreen('rankings-cases');
  });

  await test.step('exports', async () => {
    await tick('average_accuracy_at_k', region('Scores'));
    await expect(region('Scores').locator('thead')).not.toContainText('avg@1');
    const scores = csvRows(await exported('Scores', 'CSV'));
    expect(await app.suggestedPath()).toMatch(/starter-scores-simulated\.csv$/);
    const rankers = await app.call('rankings.algorithms', { typeId: 2 });
    const names = scores.map((line) => line.Algorithm);
    expect(names.toSorted()).toEqual(rankers.map(({ name }) => name).sort());
    const shown = await rows('Scores').locator('th .variant-text').allInnerTexts();
    expect(names).toEqual(shown.filter((name) => names.includes(name)));
    expect(scores[0].Note).toContain('Trivial baseline');
    expect(scores[0]).not.toHaveProperty(['accuracy_at_k accuracy@2']);
    await tick('Export all columns', region('Scores'));
    expect(await exported('Scores', 'Markdown')).toMatch(/Acc@2[^]*\*\*/);
    expect(Object.keys(scores[0]).join()).not.toContain('avg@');
    for (const line of scores) {
      const accuracy = Number(line['accuracy_at_k accuracy@1']).toFixed(2);
      await expect(row('Scores', line.Algorithm).locator('td').nth(1)).toContainText(accuracy);
      await expect(row('Runs', line.Algorithm)).toContainText(
        line['Package hash'] + line['Data set hash'] + line.Seed,
      );
      expect(line).toMatchObject({ Labels: 'blind', Note: expect.stringContaining('Simulated') });
    }
    expect(await exported('By fault type', 'LaTeX')).toMatch(
      /^\\begin{tabular}[^]*pod-failure & 1/,
    );
    expect(await app.suggestedPath()).toMatch(/\.tex$/);
    expect(csvRows(await exported('By case', 'CSV'))).toHaveLength(7);
    const predictions = join(scratch, 'predictions.json');
    await app.saveTo(predictions);
    await app.button('Save predictions', row('Runs', 'diagnosis')).click();
    await expect.poll(() => existsSync(predictions)).toBe(true);
    expect(JSON.parse(readFileSync(predictions, 'utf8'))).toHaveLength(7);
  });

  await test.step("a miss opens its evidence, in the lab's copy of the data set", async () => {
    const miss = page.getByRole('button', { name: /said/ });
    const missed = rows('By case').filter({ has: miss }).first();
    const start = Date.parse(`${await missed.locator('td').first().innerText()}Z`);
    const service = (await missed.locator('th').innerText()).split(' · ')[1];
    await missed.getByRole('button', { name: /said/ }).first().click();
    await expect(page).toHaveURL(new RegExp(`evidence\\?from=${start}&`), SLOW);
    await expect(page.locator('.evidence-page')).toContainText(service, SLOW);
    const { summary } = await openArchive(app);
    expect(summary).toMatchObject({ simulated: true, problemCount: 0 });
    expect(summary.faults.map((fault) => fault.start)).toContain(start);
    await app.menu('back');
    await page.getByRole('main').getByRole('button', { name: /Lab/ }).click();
    await expect(rows('By case')).toHaveCount(7);
  });
});

test('our split template is trained and wins a medal on a frozen window', async ({
  app,
  scratch,
}) => {
  test.slow();
  const { page } = app;
  const { dialog, rows, row, tick, press, submit } = rankings(app, scratch);
  await app.enterLab();
  // Where this machine has no sandbox, the test consents to running our own template.
  await app.call('runner.consent', { allow: true });
  const source = { kind: 'live', id: 'lab' };
  const past = { start: Date.now() - 13 * 1440 * MINUTE, end: Date.now() };
  const history = await app.call('faults.history', { source, range: past });
  const fault = history.find(({ type }) => type === 'cpu');
  const range = { start: fault.start - 2 * MINUTE, end: fault.start + 2 * MINUTE };

  await test.step('download, import, deploy, train', async () => {
    const template = join(scratch, 'template.zip');
    await app.saveTo(template);
    await app.call('algorithms.download', { what: 'splitTemplate' });
    await expect.poll(() => existsSync(template)).toBe(true);
    await app.pick(template);
    const { id: fileId } = await app.call('algorithms.pick', { what: 'package' });
    const form = { name: 'mine', typeId: 3, datasetTypes: ['metric'], isSplit: true, fileId };
    const algorithmId = await app.call('algorithms.import', form);
    await app.call('containers.create', { name: 'mine', cpus: 1, memoryGigabytes: 1 });
    await app.call('algorithms.train', { algorithmId, name: 'learn', run: { range } });
    const model = async () =>
      (await app.call('algorithms.list')).find(({ id }) => id === algorithmId).details.trained;
    await expect.poll(model, SLOW).not.toBeNull();
  });

  await test.step('add data set', async () => {
    await app.goto('/rankings');
    await app.button('Add data set').click();
    await app.fill({ From: wall(past.start - 2880 * MINUTE), To: wall(range.end) });
    await press('Add');
    await expect(dialog.getByRole('alert')).toHaveText([/required/, /14 days/]);
    await app.fill({ 'Data set name': '<b>CPU</b>', From: wall(range.start) });
    await submit('Add');
    await expect(rows('Data sets')).toContainText(/<b>CPU<\/b>.*1 fault.*Finished/, SLOW);
  });

  await test.step('add evaluation', async () => {
    await app.button('Add evaluation').click();
    await app.fill({ Seed: '-1' });
    await press('Add');
    await expect(dialog.getByRole('alert')).toHaveText([/required/, /whole/, /required/, /one/]);
    await app.fill({ 'Record name': 'kinds', Seed: '7' });
    await dialog.getByLabel('Algorithm type').selectOption({ label: 'Failure classification' });
    await dialog.getByLabel('Data set').selectOption({ label: '<b>CPU</b>' });
    await tick('mine');
    await tick('nearest-neighbour (not trained)');
    await app.checkScreen('rankings-add-evaluation');
    await submit('Add');
    await expect(rows('Evaluation records')).toContainText(/kinds.*21 unscored/, SLOW);
    // One score is no contest.
    await expect(rows('Medal board').filter({ hasText: 'mine' })).toHaveText('mineBlind00000');
  });

  await test.step('add algorithm', async () => {
    await app.button('Add algorithm to kinds').click();
    await expect(dialog.getByRole('checkbox')).toHaveCount(4);
    await tick('chance-classifier');
    await submit('Add');
    await expect(rows('Medal board').filter({ hasText: 'mine' })).toHaveText(
      'mineBlind10001',
      SLOW,
    );
  });

  await test.step('detail', async () => {
    await app.button('Details of kinds').click();
    await expect(row('Scores', 'mine')).toContainText(/Blind.*Trained on test data.*Gold1\.000/);
    await expect(page.getByText('mine was trained on part of this data set')).toBeVisible();
    await expect(row('Scores', 'nearest-neighbour')).toContainText(/Failed.*[Tt]rain/);
    await expect(row('Runs', 'mine').locator('td').nth(4)).toHaveText('7');
    await app.checkScreen('rankings-warnings');
  });

  await test.step('re-evaluate', async () => {
    const run = row('Runs', 'mine').getByRole('link');
    const before = await run.getAttribute('href');
    await app.button('Re-evaluate mine').click();
    await submit('Re-evaluate');
    await expect(run).not.toHaveAttribute('href', before);
    await expect(row('Scores', 'mine')).toContainText('Gold', SLOW);
  });

  await test.step('more values of a parameter join the record', async () => {
    await app.button('Add algorithm').click();
    await tick('mine');
    await app.fill({ neighbours: '1, 2' });
    await submit('Add');
    await expect(row('Scores', 'mine (neighbours=2)')).toContainText('1.000', SLOW);
    await expect(row('Scores', 'mine (neighbours=1)')).toContainText('Gold');
  });

  await test.step("a window's evidence holds just what the algorithms saw", async () => {
    await app.button(`Evidence of the fault at ${wall(fault.start)}`).click();
    await expect(page).toHaveURL(new RegExp(`evidence\\?from=${fault.start}&`), SLOW);
    expect((await openArchive(app)).summary.range).toEqual(range);
  });
});

test('an archive becomes a data set', async ({ app, scratch }) => {
  const { page } = app;
  const { dialog, region, rows, row, tick, press, submit } = rankings(app, scratch);
  // Threads rise on cart in both faults, though the second is labelled mail.
  const faults = [
    { time: T0 + 600, pod: 'cart-0' },
    { time: T0 + 1200, pod: 'mail-0', type: 'loss' },
  ];
  const metrics = ['cart-0', 'mail-0'].flatMap((pod) =>
    Array.from({ length: 100 }, (_, step) => {
      const time = T0 + 15 * step;
      const isHit = faults.some((fault) => time >= fault.time && time < fault.time + 60);
      return { pod, time, value: pod === 'cart-0' && isHit ? 90 : 10 };
    }),
  );
  const path = await writeExportZip(join(scratch, 'shop.zip'), { metrics, faults });
  await app.openArchive(path);
  const { id } = await openArchive(app);
  const follow = async () => {
    await app.call('archives.close');
    await app.goto(`/rankings?archive=${id}`);
  };

  await test.step('from a link to a record', async () => {
    await app.goto('/home');
    await expect(page.getByRole('radio', { name: 'Day' })).toBeChecked();
    await app.goto('/rankings');
    await app.button('Back to the archive').click();
    await app.button('Rank algorithms in the lab').click();
    await expect(dialog.getByLabel('Data set name')).toHaveValue('shop');
    await expect(dialog).toContainText('2 faults');
    await app.checkScreen('rankings-add-archive');
    await press('Add');
    await app.fill({ 'Record name': 'real' });
    await dialog.getByLabel('Algorithm type').selectOption({ label: 'Root cause localisation' });
    await tick('metric-ranker');
    await expect(dialog).toContainText('2 faults', SLOW);
    await submit('Add');
    await app.button('Details of real').click();
    await expect(row('Scores', 'metric-ranker')).toContainText('50.00%[9, 91]', SLOW);
    await expect(page.locator('body')).not.toContainText('simulated');
    await expect(region('Scores').locator('tfoot')).toContainText(/baseline.*cart first50\.00%100/);
    await tick('Only cases with a miss', region('By case'));
    await expect(rows('By case')).toHaveText([/Packet loss · mail.*said cart/]);
  });

  await test.step("a record's run shows its scores", async () => {
    await row('Runs', 'metric-ranker').getByRole('link').click();
    await expect(page).toHaveURL(/evaluateDataDetail/);
    await expect(page.locator('.score-cards')).toContainText(/accuracy@1\s*50\.00%/);
    await expect(page.locator('.run-summary')).toContainText(/Checked.*Blind.*needs no sandbox/);
    await expect(page.locator('.run-summary')).not.toContainText('reachable');
    await expect(page.locator('.run-summary')).toContainText('All that the data set holds');
    await expect(page.locator('body')).not.toContainText('simulated');
    await app.button('Its evaluation record').click();
    await expect(rows('By case')).toHaveCount(2);
    await page.goBack();
    await page.goBack();
    await expect(rows('By case')).toHaveCount(1);
  });

  await test.step('a miss opens the archive itself, or a copy once that is gone', async () => {
    const record = new URL(page.url()).hash.slice(1);
    const openMiss = async () => {
      await page.getByRole('button', { name: /said cart/ }).click();
      await expect(page).toHaveURL(new RegExp(`evidence\\?from=${(T0 + 1200) * 1000}&`));
      const archive = await openArchive(app);
      // Closing it on a monitor tab starts a redirect, which could overtake the next address.
      await app.goto(record);
      await expect(page.getByRole('heading', { name: 'An archive is open' })).toBeVisible();
      await app.call('archives.close');
      return archive;
    };
    expect(await openMiss()).toMatchObject({ id, paths: [path] });
    rmSync(path);
    const copy = await openMiss();
    expect(copy.paths).not.toContain(path);
    expect(copy.summary).toMatchObject({ simulated: false, metrics: { kept: 200 } });
  });

  await test.step('adding it again', async () => {
    await follow();
    await expect(dialog).toContainText('already the data set “shop”');
    await press('Add');
    await expect(dialog.getByRole('alert')).toContainText('exists already');
    await app.fill({ 'Data set name': 'again' });
    await press('Add');
    await expect(dialog.getByRole('alert')).toContainText('moved or deleted');
    await submit('Cancel');
  });

  await test.step('downloading', async () => {
    const saved = join(scratch, 'saved.zip');
    await app.goto('/rankings?type=2');
    await app.saveTo(saved);
    await app.button('Download the data set shop').click();
    await expect.poll(() => existsSync(saved)).toBe(true);
    expect(Object.keys(await readZip(saved))).toContain('parquet/metrics.parquet');
  });

  await test.step('deleting', async () => {
    await app.button('Delete the data set shop').click();
    await press('Delete');
    await expect(dialog.getByRole('alert')).toContainText('Delete that first');
    await submit('Cancel');
    for (const name of ['Delete the record real', 'Delete the data set shop']) {
      await app.button(name).click();
      await submit('Delete');
    }
    await expect(region('Data sets')).toContainText('No data sets');
  });
});

test("AIOpsArena's recorded answers are ranked here", async ({ launch, serve, scratch }) => {
  const server = await serve();
  const replay = recordedAnswers(server);
  const sent = (route) =>
    server.requests
      .filter(({ path }) => path === `/leaderboard/${route}`)
      .map(({ query }) => query);
  const app = await launch();
  const { page } = app;
  const { dialog, region, rows, row, tick, press, submit, exported } = rankings(app, scratch);
  const reload = () => app.menu('reload');
  /** The server refuses one press, and the dialog stays and says so. */
  async function expectRefusal(route, button, lead) {
    const key = `GET /leaderboard/${route}`;
    const usual = server.routes[key];
    server.routes[key] = () => refusal('No container');
    await press(button);
    await expect(dialog.getByRole('alert')).toHaveText(new RegExp(`^${lead}\\..*No container`));
    server.routes[key] = usual;
  }
  await app.connect(server.url, API_KEY);

  await test.step('empty', async () => {
    replay('algorithm-types', 'algorithms', 'board-algorithms', 'records-empty', 'datasets-empty');
    await app.goto('/rankings?type=2');
    await expect(region('Evaluation records')).toContainText('Add a data set, then');
    await expect(page.getByRole('radio')).toHaveCount(0);
    await expect(app.button('Rank the built-in algorithms')).toHaveCount(0);
  });

  await test.step('writes', async () => {
    replay('dataset-create', 'record-create', 'record-add-algorithm', 'record-reevaluate');
    await app.button('Add data set').click();
    await expect(dialog.getByRole('radio')).toHaveCount(0);
    await app.fill({ 'Data set name': 'june' });
    await press('Last 5 minutes');
    await expectRefusal('createdataset', 'Add', 'Adding the data set failed');
    const created = server.routes['GET /leaderboard/createdataset']();
    server.routes['GET /leaderboard/createdataset'] = () => {
      replay('datasets-waiting');
      return created;
    };
    await submit('Add');
    const [{ start_time, end_time }] = sent('createdataset');
    expect(end_time - start_time).toBe(300);

    await app.button('Add evaluation').click();
    await app.fill({ 'Record name': 'ranking' });
    await dialog.getByLabel('Data set').selectOption({ label: 'june' });
    await press('Select all');
    await press('Add');
    await expect(dialog.getByRole('alert')).toContainText('still being collected');
    replay('datasets', 'records', 'record-data-root-cause');
    await expect(dialog.getByRole('alert')).toHaveCount(0);
    await expectRefusal('createrecord', 'Add', 'Adding the evaluation failed');
    await submit('Add');
    const form = {
      record_name: 'ranking',
      algorithm_type: '2',
      dataset: '1',
      algorithm_list: '2,5',
    };
    expect(sent('createrecord')).toEqual([form, form]);

    await app.button('Add algorithm to ranking').click();
    await expect(dialog.getByRole('alert')).toContainText('every deployed algorithm');
    await submit('Cancel');
    await app.button('Add algorithm to half-saved').click();
    await tick('ranker2');
    await expectRefusal('addnewalgorithm', 'Add', 'Adding the algorithms failed');
    await submit('Add');
    expect(sent('addnewalgorithm')).toEqual(Array(2).fill({ record_id: '4', algorithm_list: '5' }));
  });

  await test.step('medals', async () => {
    await expect(region('Medal board')).toContainText('the app works them out');
    await expect(rows('Medal board')).toHaveText([
      'ranker210001',
      'ranker01001',
      'idle00000',
      'stopped00000',
    ]);
    await expect(rows('Data sets')).toHaveText([/no-data.*Finished/, /Failed/, /ada.*Finished/]);
    await app.checkScreen('rankings-server');
  });

  await test.step('detail', async () => {
    await app.button('Details of ranking').click();
    await expect(rows('Scores')).toHaveText([
      /^ranker2Self-reported1Gold33\.33%.*1Gold2\.67$/,
      /^rankerSelf-reported2Silver25\.00%50\.00%.*56\.25%60\.00%2Silver3\.00$/,
      /^idleNo result yet/,
    ]);
    await expect(region('By case')).toHaveCount(0);
    await app.checkScreen('rankings-server-detail');
    expect(csvRows(await exported('Scores', 'CSV'))).toMatchObject([
      { Algorithm: 'ranker2', Note: expect.stringContaining('have not ended: idle.') },
      { Algorithm: 'ranker', Labels: 'self-reported', 'mean_average_rank mar': '3' },
    ]);
    await app.button('Re-evaluate ranker2').click();
    await expectRefusal('reevaluation', 'Re-evaluate', 'The re-evaluation failed');
    replay('record-reevaluate', 'record-data-one-empty-result');
    await submit('Re-evaluate');
    expect(sent('reevaluation')).toEqual(Array(2).fill({ record_id: '1', algorithm: '5' }));
    await expect(row('Scores', 'ranker2')).toContainText('empty result');
    await expect(row('Scores', 'ranker')).not.toContainText('Gold');
  });

  await test.step('the other types', async () => {
    replay('record-data-anomaly');
    await app.goto('/rankings?type=1&record=1');
    await expect(row('Scores', 'detector')).toContainText('0.440.330.3810.330.500.4010.670.670.67');
    replay('record-data-classification');
    await app.goto('/rankings?type=3&record=1');
    await expect(row('Scores', 'classifier')).toContainText('0.6710.440.560.4910.560.670.60');
  });

  await test.step('a record that crashes the server', async () => {
    replay('record-data-malformed-result-crash');
    await reload();
    await expect(page.getByRole('main').getByRole('alert')).toContainText('internal error');
    await app.button('Back').click();
    await expect(region('Medal board')).toContainText('not counted: ranking');
    await expect(rows('Evaluation records')).toHaveCount(2);
  });
});
