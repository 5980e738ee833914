import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BUILT_IN_ALGORITHMS } from '../src-main/evaluation/algorithms';
import { readZip } from '../src-main/client/testing/zips';
import { ON_WINDOWS } from '../src-main/testing/systems';
import { algorithmScreens } from './screens/algorithms';
import { expect, test } from './support/app';
import { pythonPath, WAITING_PACKAGE, withoutBubblewrap, writeZip } from './support/packages';

const MINUTE = 60_000;
const DAY = 1440 * MINUTE;
const wall = (time) => new Date(time).toISOString().slice(0, 19).replace('T', ' ');
const around = ({ start }) => ({ From: wall(start - 2 * MINUTE), To: wall(start + 2 * MINUTE) });

/** Those of the lab's seeded history. */
async function cpuFaults(app) {
  const source = { kind: 'live', id: (await app.call('app.state')).session.profileId };
  const range = { start: Date.now() - 13 * DAY, end: Date.now() };
  return (await app.call('faults.history', { source, range })).filter(({ type }) => type === 'cpu');
}

/** Where this machine has no sandbox, the tests consent to running their own packages. */
async function enterLab(app) {
  await app.enterLab();
  await app.call('runner.consent', { allow: true });
}

test('the split template is downloaded, imported, deployed, trained and evaluated', async ({
  app,
  scratch,
}) => {
  const { page } = app;
  const { dialog, drawer, cards, card, row, fact, scores, tick, select, press, submit, close } =
    algorithmScreens(app);
  await enterLab(app);
  const [learnt, unseen] = await cpuFaults(app);
  const template = join(scratch, 'template.zip');
  const choose = async (path) => {
    await app.pick(path);
    await dialog.getByLabel('Package', { exact: true }).click();
  };

  await test.step('cards, filter and indicators', async () => {
    await app.goto('/algorithmManagement');
    await expect(cards).toHaveCount(BUILT_IN_ALGORITHMS.length);
    await expect(card('chance-ranker')).toContainText(/Deployed.*2 CPU · 4 G/);
    await expect(app.button('Train chance-ranker')).toHaveCount(0);
    await expect(page.getByRole('note')).toContainText('Time limit');
    await app.checkScreen('algorithms');
    await page.getByLabel('Filter by type').selectOption({ label: 'Failure classification' });
    await expect(cards).toHaveCount(4);
    await expect(page.getByRole('complementary').locator('tbody tr')).toHaveCount(9);
    await app.button('Details of mean_average_rank').click();
    await expect(drawer).toContainText('"mar": "x"');
    await close();
  });

  await test.step('downloads', async () => {
    const sample = join(scratch, 'sample.zip');
    await app.saveTo(sample);
    await app.button('Download sample data').click();
    await expect.poll(() => existsSync(sample)).toBe(true);
    expect(Object.keys(await readZip(sample))).toContain('origin_data/cases.json');
    await app.saveTo(template);
    await app.button('Export example package').click();
    await expect(dialog).toContainText('Import it as Root cause localisation');
    await tick('Split: train first, then test with the model');
    await expect(dialog).toContainText('Import it as Failure classification');
    await submit('Download');
    await expect.poll(() => existsSync(template)).toBe(true);
    expect(await app.suggestedPath()).toBe(join(scratch, 'algorithmTemplate_issplit.zip'));
  });

  await test.step('import', async () => {
    await app.button('Import algorithm').click();
    await dialog.getByLabel('Algorithm name').press('Tab');
    await expect(dialog.getByRole('alert')).toHaveCount(1);
    await press('Import');
    await expect(dialog.getByText('This field is required.')).toHaveCount(4);
    await app.fill({ 'Algorithm name': 'Mine' });
    await select('Algorithm type', 'Failure classification');
    await tick('Metrics', dialog);
    await tick('Split: train first, then test with the model');
    writeFileSync(join(scratch, 'notes.txt'), '');
    await choose(join(scratch, 'notes.txt'));
    await expect(dialog.getByRole('alert')).toHaveText('You need to upload a zip file.');
    await choose(await writeZip(scratch, 'flat.zip', { 'algorithm.py': '' }));
    await press('Import');
    await expect(dialog.getByRole('alert')).toContainText('lacks algorithm_app/algorithm.py');
    await app.checkScreen('algorithm-import');
    await choose(template);
    await submit('Import');
    await expect(card('mine')).toContainText(/Undeployed.*Blind.*Split/);
    await expect(app.button('Train mine')).toBeDisabled();
  });

  await test.step('deploy', async () => {
    await app.button('Deploy mine').click();
    await app.fill({ 'CPU cores': '33', 'Memory (G)': '0' });
    await press('Deploy');
    await expect(dialog.getByRole('alert')).toHaveText([/1 to 32/, /1 to 64/]);
    await app.fill({ 'CPU cores': '1', 'Memory (G)': '3' });
    await app.pick(join(scratch, '.venv', 'python'));
    await press('Choose…');
    await expect(dialog.getByLabel('Interpreter')).toHaveValue(join(scratch, '.venv', 'python'));
    await press('Deploy');
    await expect(dialog.getByRole('alert')).toContainText('not a working Python 3');
    await app.checkScreen('algorithm-interpreter');
    await app.fill({ Interpreter: ` "${pythonPath()}"` });
    await submit('Deploy');
    await expect(card('mine')).toContainText(/Deployed.*1 CPU · 3 G/);
  });

  await test.step('train', async () => {
    await app.button('Details of mine').click();
    await expect(fact('Model')).toHaveText('Not trained yet');
    await app.button('Timed training').click();
    await app.fill({ From: wall(Date.now() - 15 * DAY), To: wall(Date.now() - DAY) });
    await app.fill({ 'Start time': wall(Date.now() - DAY) });
    await press('Train');
    await expect(dialog.getByRole('alert')).toHaveText([/required/, /14 days/, /in the past/]);
    await app.button('Latest fault').click();
    await expect(dialog.getByRole('status')).toHaveText('1 fault starts in this range.');
    await expect(dialog.getByRole('alert')).toHaveText([/required/, /in the past/]);
    await app.checkScreen('algorithm-train');
    await app.fill({ 'Task name': 'learn', ...around(learnt) });
    await tick('Immediately');
    await submit('Train');
    await expect(fact('Model')).toContainText('Trained');
    await expect(drawer.getByRole('log')).toContainText('Examples learnt: 1');
    await app.checkScreen('algorithm-details');
    await app.fill({ Lines: '1' });
    await expect(drawer.getByRole('log')).toHaveText('[lab] Finished.');
    await app.fill({ Lines: '0' });
    await expect(drawer.getByRole('alert')).toContainText('at least 1');
    await close();
  });

  await test.step('template', async () => {
    await app.goto('/algorithmTemplate');
    await expect(row('mine_trainTemplate')).toContainText('Training');
    await app.button('Create template').click();
    await press('Create');
    await expect(dialog.getByText('This field is required.')).toHaveCount(4);
    await app.fill({ 'Template name': 'kinds' });
    await select('Algorithm type', 'Failure classification');
    await select('Algorithm', 'mine');
    await select('Indicator', 'f1_macro');
    await submit('Create');
    await app.button('Details of kinds').click();
    await expect(fact('Indicator')).toHaveText('f1_macro');
    await close();
    await app.button('Execute kinds').click();
    await app.fill({ 'Task name': 'held out', ...around(unseen), Seed: '7' });
    await app.fill({ neighbours: '0' });
    await press('Execute');
    await expect(dialog.getByRole('alert')).toContainText('neighbours must be at least 1');
    await app.fill({ neighbours: '3' });
    await submit('Execute');
  });

  await test.step('result', async () => {
    await app.goto('/evaluateData');
    await expect(row('held out')).toContainText('Finished');
    await app.button('Details of held out').click();
    await expect(scores('f1_macro')).toHaveText([/^precision1\.000/, /^recall1/, /^f1_score1/]);
    await expect(fact('Time period')).toContainText(around(unseen).From);
    await expect(fact('Scores')).toContainText('Checked');
    await expect(fact('Labels')).toContainText('Blind');
    await expect(fact('Package hash')).toHaveText(/^[\da-f]{64}$/);
    await expect(fact('Seed')).toHaveText('7');
    await expect(fact('Parameters')).toHaveText('neighbours=3');
    await expect(page.getByRole('region', { name: 'Cases' })).toContainText('1 of 1');
    await expect(page.getByRole('log')).toContainText('case-1 -> cpu');
    await expect(page.getByText(/trained on part of the data/)).toHaveCount(0);
    await app.checkScreen('task-result');
    await page.getByRole('radio', { name: 'Reference' }).click();
    await page.getByRole('radio', { name: 'Chart' }).click();
    const chart = page.getByLabel('f1_macro: precision 1.00, recall 1.00, f1_score 1.00');
    await expect(chart.locator('.bars .point')).toHaveCount(3);
    await page.getByRole('log').scrollIntoViewIfNeeded();
    await app.checkScreen('task-chart');
  });

  await test.step('execute again, on the training data', async () => {
    await app.button('All tasks').click();
    await app.button('Execute again: held out').click();
    await expect(dialog.getByLabel('From')).toHaveValue(around(unseen).From);
    await expect(dialog.getByLabel('neighbours')).toHaveValue('3');
    await app.fill(around(learnt));
    await submit('Execute');
    await expect(row('held out')).toHaveCount(2);
    await row('held out').first().getByRole('link').click();
    await expect(page.getByText(/trained on part of the data/)).toBeVisible();
  });

  await test.step('a new version, after one whose loading hangs', async () => {
    await expect(scores('f1_macro')).toHaveCount(3);
    await app.goto('/algorithmManagement');
    await app.button('Import algorithm').click();
    await app.fill({ 'Algorithm name': 'MINE' });
    await expect(dialog).toContainText('mine exists, so this becomes its version 2');
    const hanging = { 'algorithm_app/algorithm.py': 'import time; time.sleep(600)' };
    await choose(await writeZip(scratch, 'hanging.zip', hanging));
    await press('Import as version 2');
    const mine = async () => (await app.call('algorithms.list')).at(-1).details;
    await expect.poll(mine).toMatchObject({ isChecking: true });
    await press('Stop deploying');
    await expect(dialog.getByRole('alert')).toHaveText('Cancelled.');
    await choose(template);
    await submit('Import as version 2');
    await expect(card('mine')).toContainText(/Deployed.*v2.*1 CPU · 3 G/);

    const saved = join(scratch, 'saved.zip');
    await app.saveTo(saved);
    await app.button('Details of mine').click();
    await app.button('Download version 1 of mine').click();
    await expect.poll(() => existsSync(saved)).toBe(true);
    expect(readFileSync(saved)).toEqual(readFileSync(template));
    await close();
    await app.goto('/evaluateData');
    await expect(row('held out').first()).toContainText(/mine v1 neighbours=3.*Finished/);
  });

  await test.step('restart, delete the container, delete', async () => {
    await app.goto('/algorithmManagement');
    await app.button('Restart mine').click();
    await submit('Restart');
    await app.button('Delete container of mine').click();
    await submit('Delete container');
    await expect(card('mine')).toContainText('Undeployed');
    await app.button('Deploy mine').click();
    await expect(dialog.getByLabel('Memory (G)')).toHaveValue('3');
    await expect(dialog.getByLabel('Interpreter')).toHaveValue(pythonPath());
    await submit('Cancel');
    await app.button('Delete algorithm mine').click();
    await submit('Delete');
    await expect(cards).toHaveCount(BUILT_IN_ALGORITHMS.length);
    await app.goto('/evaluateData');
    await expect(page.getByText('No tasks yet')).toBeVisible();
  });
});

test('without a sandbox the owner consents; tasks are followed, interrupted, paged and deleted', async ({
  launch,
  scratch,
}) => {
  test.skip(...ON_WINDOWS);
  const app = await launch({ env: withoutBubblewrap(scratch) });
  const { page } = app;
  const { dialog, rows, row, fact, scores, tick, select, press, submit } = algorithmScreens(app);
  await app.enterLab();
  await app.pick(await writeZip(scratch, 'waiting.zip', WAITING_PACKAGE));
  const { id: fileId } = await app.call('algorithms.pick', { what: 'package' });
  const form = { name: 'waiting', typeId: 1, datasetTypes: ['log'], isSplit: false, fileId };
  const algorithmId = await app.call('algorithms.import', form);

  await test.step('consent', async () => {
    await app.goto('/algorithmManagement');
    await expect(page.getByRole('note')).toContainText(/not installed.*Network reachable/);
    await app.button('Deploy waiting').click();
    await press('Deploy');
    await expect(dialog.getByRole('alert')).toContainText('consent');
    await submit('Cancel');
    await app.checkScreen('algorithm-unconfined');
    await app.button('Run without a sandbox…').click();
    await press('Allow');
    await expect(dialog.getByRole('alert')).toContainText('Tick the box');
    await tick('I trust every package that is imported into this lab');
    await submit('Allow');
    await expect(app.button('Withdraw consent')).toBeVisible();
    await app.button('Deploy waiting').click();
    await submit('Deploy');
  });

  await test.step('templates: paging and deleting', async () => {
    for (let number = 1; number <= 12; number++) {
      await app.call('templates.create', { name: `t${number}`, algorithmId, indicatorId: 1 });
    }
    await app.goto('/algorithmTemplate');
    await expect(rows).toHaveCount(10);
    await app.checkScreen('templates');
    await app.button('Next page').click();
    await expect(rows).toHaveText([/^t11/, /^t12/]);
    await tick('Select all on this page');
    await app.button('Delete selected').click();
    await expect(dialog.getByRole('listitem')).toHaveText(['t11', 't12']);
    await submit('Delete');
    await expect(page.getByText('Page 1 of 1')).toBeVisible();
    await expect(rows).toHaveCount(10);
  });

  await test.step('a running task streams its log and is interrupted', async () => {
    await app.button('Execute t1').click();
    await app.fill({ 'Task name': 'long' });
    await app.button('Last minute').click();
    await submit('Execute');
    await app.goto('/evaluateData');
    await app.button('Details of long').click();
    await expect(page.getByRole('log')).toContainText('<b>two</b>\n开始');
    await expect(page.getByText('No result', { exact: true })).toBeVisible();
    await app.checkScreen('task-running');
    await app.button('Interrupt').click();
    await submit('Interrupt');
    await expect(page.getByRole('log')).toContainText('[lab] Interrupted.');
  });

  await test.step('tasks: paging, interrupting and deleting', async () => {
    const end = Math.floor(Date.now() / MINUTE) * MINUTE;
    const run = { range: { start: end - MINUTE, end }, start: end + DAY };
    for (let number = 1; number <= 9; number++) {
      await app.call('templates.run', { templateId: 2, name: `later ${number}`, run });
    }
    await app.call('runner.consent', { allow: false });
    await app.call('templates.run', { templateId: 2, name: 'refused', run: { range: run.range } });
    await app.button('All tasks').click();
    await expect(row('refused')).toContainText(/Failed.*consent/);
    await expect(rows).toHaveCount(10);
    await app.button('Delete selected').click();
    await expect(page.getByText('No item is selected on the current page.')).toBeVisible();
    await tick('Select refused');
    await tick('Select later 9');
    await app.button('Delete selected').click();
    await expect(page.getByText(/Interrupt them first/)).toBeVisible();
    await app.button('Interrupt later 9').click();
    await submit('Interrupt');
    await expect(row('later 9')).toContainText('Interrupted');
    await app.checkScreen('tasks');
    await app.button('Next page').click();
    await expect(rows).toHaveText([/^long.*Interrupted/]);
    await app.button('Previous page').click();
    await tick('Select refused');
    await tick('Select later 9');
    await app.button('Delete selected').click();
    await submit('Delete');
    await expect(page.getByText('9 in all, 0 selected')).toBeVisible();
  });

  await test.step('built-in algorithms need no consent, and run on a stored data set', async () => {
    const [{ start }] = await cpuFaults(app);
    const range = { start: start - 2 * MINUTE, end: start + MINUTE };
    await app.call('datasets.freeze', { name: 'frozen', range });
    await expect.poll(() => app.call('tasks.datasets'), { timeout: 120_000 }).toHaveLength(1);
    const algorithms = await app.call('algorithms.list');
    const evaluate = async (name, indicatorId) => {
      const algorithmId = algorithms.find((one) => one.name === name).id;
      await app.call('templates.create', { name, algorithmId, indicatorId });
      await app.goto('/algorithmTemplate?page=2');
      await app.button(`Execute ${name}`).click();
      await app.fill({ 'Task name': name });
      await tick('A stored data set');
      await select('Data set', 'frozen');
      await submit('Execute');
      await app.goto('/evaluateData');
      await app.button(`Details of ${name}`).click();
      await expect(fact('Data set')).toHaveText('frozen');
    };
    await evaluate('chance-detector', 1);
    await expect(scores('point_adjusted_f1')).toHaveCount(3);
    await expect(fact('Data types')).toHaveText('All that the data set holds');
    await app.checkScreen('task-detector');
    await evaluate('chance-ranker', 4);
    await expect(scores('accuracy_at_k')).toHaveCount(5);
    await expect(fact('Root-cause level')).toHaveText('Service');
  });
});
