import { rowsAt } from '../../shared/testing/findings';
import { windowed } from '../../shared/testing/pipelines';
import { expect, test } from './fixtures';
import { screenOf } from './screen';

const base = windowed(rowsAt([1], [2], [12], [50, 50]), {
  sink: { delivery: 'webhook' },
  run: { checkpointEvery: '40s', end: 'hold' },
});
const pipeline = {
  ...base,
  nodes: [...base.nodes, { id: 'topic', type: 'sink', delivery: 'transactional' }],
  edges: [...base.edges, { from: 'win', to: 'topic' }],
};

test('after a crash the webhook has fired twice, and the transactional sink once', async ({ app, page }) => {
  const { scrubber, button, narration, toEnd, tab, inspector } = screenOf(page);
  await app.open(pipeline);
  await scrubber.press('Home');
  await button('Next pane').click();
  await expect(narration).toContainText('called the webhook');
  await button('Crash here').click();
  await expect(narration).toContainText('The job crashed and lost everything');
  await expect(page.locator('.plot-bolt')).toHaveCount(1);
  await expect(page.locator('.plot-dot[data-record][data-reread="true"]')).toHaveCount(3);

  await toEnd();
  await tab('Output');
  const firstWindow = inspector.getByRole('row').filter({ hasText: '00:00:00–00:00:10' });
  await expect(firstWindow).toHaveText([/repeated/, /visible/]);
  await inspector.getByLabel('Sink').selectOption('topic');
  await expect(firstWindow).toHaveText([/committed/, /aborted/]);
  await button(/seen outside/).click();
  await expect(firstWindow).toHaveCount(1);
});

test('crash everywhere opens the first bad frame', async ({ app, page }) => {
  const { button, inspector, scrubber, command } = screenOf(page);
  await app.open(pipeline);
  await scrubber.waitFor();
  await command('Crash everywhere');
  await expect(page.getByRole('dialog')).toContainText(
    'No crash lost, repeated or changed any of its 2 results',
  );
  await button('Open this frame').click();
  await expect(inspector).toContainText('repeated 1 call');
});

test('a checkpoint can be read, and health follows the cursor', async ({ app, page }) => {
  const { toEnd, inspector, tab, scrubber } = screenOf(page);
  await app.open(pipeline);
  await scrubber.press('Home');
  await page.keyboard.press('c');
  await expect(inspector).toContainText('Checkpoint 1');
  await tab('Health');
  const state = page.getByRole('figure').filter({ hasText: 'State' }).first().locator('b.numeric');
  await expect(state).toHaveText('0 B');
  await toEnd();
  await expect(state).toHaveText(/^[1-9]\d* B$/);
});
