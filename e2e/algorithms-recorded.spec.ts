import { ok } from '../src-main/client/testing/fakeServer';
import { API_KEY } from '../src-main/client/testing/unmodifiedServer';
import { algorithmScreens } from './screens/algorithms';
import { expect, test } from './support/app';
import { recordedAnswers } from './support/recorded';

const F1 = (...values) => ['precision', 'recall', 'f1_score'].map((name, n) => name + values[n]);
const atK = (name, ...values) => values.map((value, n) => `${name}@${n + 1}${value.toFixed(2)}%`);
const SCORES = {
  point_based_f1: F1('0.44', '0.33', '0.38'),
  range_based_f1: F1('0.33', '0.50', '0.40'),
  event_based_f1: F1('0.67', '0.67', '0.67'),
  average_accuracy_at_k: atK('avg', 25, 37.5, 50, 56.25, 60),
  mean_average_rank: ['mar3.00'],
  f1_micro: F1('0.67', '0.67', '0.67'),
  f1_macro: F1('0.44', '0.56', '0.49'),
  f1_weighted: F1('0.56', '0.67', '0.60'),
  accuracy_at_k: atK('accuracy', 25, 50, 75, 75, 75),
};

test("the three screens render AIOpsArena's recorded answers", async ({ launch, serve }) => {
  const server = await serve();
  const replay = recordedAnswers(server);
  const sent = (path) => server.requests.findLast((request) => request.path === path);
  const app = await launch();
  const { page } = app;
  const { dialog, drawer, cards, card, rows, row, fact, scores, tick, press, submit, close } =
    algorithmScreens(app);
  await app.connect(server.url, API_KEY);

  await test.step('algorithms', async () => {
    replay('algorithm-types', 'indicators', 'algorithms-with-orphaned-container', 'container-log');
    await app.goto('/algorithmManagement');
    await expect(cards).toHaveCount(6);
    await expect(card('detector')).toContainText(/Deployed.*2 CPU · 4 G/);
    await expect(card('stopped')).toContainText('Deployed, stopped');
    await expect(card('ranker2')).toContainText('name blocked');
    await expect(page.getByRole('note')).toHaveCount(0);
    await app.checkScreen('recorded-algorithms');
    await app.button('Details of detector').click();
    await app.fill({ Lines: '1' });
    await expect(drawer.getByRole('log')).toHaveText('数据准备完毕');
    await close();

    replay('container-start-build-failed');
    await app.button('Deploy idle').click();
    await press('Deploy');
    await expect(dialog).toContainText('Container creation failed.');
    const limits = { cpu_count: 1, mem_limit: '2g' };
    expect(sent('/container/start').json).toEqual({ algorithm_name: 'idle', ...limits });
    await submit('Cancel');

    await page
      .getByRole('button', { name: /^Import/ })
      .first()
      .click();
    const name = dialog.getByRole('textbox').first();
    await name.fill('My Algo');
    await expect(dialog.getByRole('alert').first()).toContainText('Docker image');
    await app.checkScreen('recorded-import-name');
    await app.button('Use my-algo').click();
    await expect(name).toHaveValue('my-algo');
    await submit('Cancel');
  });

  await test.step('templates', async () => {
    replay('templates-page-two', 'template-delete-blocked', 'task-run-now');
    await app.goto('/algorithmTemplate');
    await expect(rows).toHaveCount(5);
    await expect(row('f1-micro')).toContainText('classifierf1_microada2026-12-25 06:00:01');
    await tick('Select point-based-f1');
    await app.button('Delete selected').click();
    await press('Delete');
    await expect(dialog.getByRole('alert')).toContainText('point-based-f1');
    await submit('Cancel');

    await app.button('Execute f1-micro').click();
    await app.fill({ 'Task name': 'now' });
    await app.button('Last 5 minutes').click();
    await submit('Execute');
    const { dataset_range, ...fields } = sent('/executeTaskTemplate').json;
    expect(fields).toEqual({ template_id: 7, task_name: 'now', execute_type: '0', start_time: '' });
    expect(dataset_range.split(',').reduce((start, end) => end - start)).toBe(300);
  });

  await test.step('a template that is marked as deleted cannot be executed', async () => {
    const { data } = JSON.parse(server.routes['GET /getTaskTemplateList']().body);
    data.info.find(({ template_name }) => template_name === 'f1-micro').status = 'deleted';
    server.routes['GET /getTaskTemplateList'] = () => ok(data);
    await app.goto('/algorithmTemplate');
    await app.menu('reload');
    await expect(row('f1-micro')).toContainText('Deleted');
    await expect(app.button('Execute f1-micro')).toHaveCount(0);
    await expect(app.button('Execute f1-macro')).toBeVisible();
  });

  await test.step('tasks', async () => {
    replay('tasks', 'task-stop-waiting');
    await app.goto('/evaluateData');
    await expect(rows).toHaveCount(22);
    await expect(rows.nth(2)).toContainText('Stopped');
    await expect(row('stuck')).toContainText('Running');
    await app.button('Interrupt later').click();
    await press('Interrupt');
    await expect(dialog.getByRole('alert')).toContainText(/started/);
    await submit('Cancel');
  });

  await test.step('results', async () => {
    let id = 0;
    const open = (name) => {
      replay(`task-info-${name}`);
      return app.goto(`/evaluateData/evaluateDataDetail?id=${++id}`);
    };
    await open('waiting');
    await expect(page.getByText('No result', { exact: true })).toBeVisible();
    await expect(fact('Cost')).toHaveText('-');
    replay('task-info-point-based-f1');
    await expect(scores('point_based_f1')).toHaveCount(3);

    await open('training');
    await expect(page.getByText('Training produces a model')).toBeVisible();
    await open('null-result-crash');
    await expect(page.getByText('This could not be loaded')).toBeVisible();
    for (const [indicator, values] of Object.entries(SCORES)) {
      await open(indicator.replaceAll('_', '-'));
      await expect(scores(indicator)).toHaveText(values);
    }
    await expect(fact('Scores')).toContainText('Self-reported');
    await expect(fact('Data types')).toHaveText('MetricsTraces');
    await expect(fact('Executor')).toHaveText('ada');
    await expect(fact('Start time')).toHaveText('2026-12-25 06:00:10');
    await page.getByRole('radio', { name: 'Chart' }).click();
    await expect(page.locator('.bars .point')).toHaveCount(5);
    await app.checkScreen('recorded-result');
  });
});
