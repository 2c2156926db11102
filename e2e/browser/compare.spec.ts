import { expect, test } from './fixtures';
import { screenOf } from './screen';

test.use({ viewport: { width: 1600, height: 1000 } });

async function pinAndEdit(app, page) {
  const { tab, button, node, inspector } = screenOf(page);
  await app.open();
  await tab('Compare');
  await button('Pin this run').click();
  await node('watermark').click();
  await inspector.getByLabel('Delay', { exact: true }).fill('15s');
  await expect(page.getByText('They differ on 1 of')).toBeVisible();
}

test('a pinned run is compared with an edit, and then all engines', async ({ app, page }) => {
  const { button } = screenOf(page);
  await pinAndEdit(app, page);
  await expect(page.locator('svg.plot')).toHaveCount(2);
  await button('Results').click();
  await expect(page.getByRole('table', { name: 'Compared results' }).getByRole('row').nth(1)).toHaveText(
    /B · 12:01–12:02.*none.*n 3/,
  );

  await button(/^Engine/).click();
  await page.getByRole('menuitem', { name: 'Compare all engines' }).click();
  await expect(page.getByRole('rowheader')).toHaveText(['Flink', 'Spark', 'Kafka Streams', 'Batch']);
});

test('a cause opens Why in the run in which it happened, until the next edit', async ({ app, page }) => {
  const { button, inspector } = screenOf(page);
  await pinAndEdit(app, page);
  await button('Results').click();
  const cause = page.getByRole('row').filter({ hasText: /was dropped/ });
  await cause.click();
  const whose = page.getByRole('status', { name: 'Whose run' });
  await expect(whose).toContainText('Pinned');
  await expect(inspector.getByRole('heading', { name: /was dropped as late/ })).toBeVisible();

  await button('Back to the shown run').click();
  await expect(whose).toBeHidden();
  await cause.press('Enter');
  await expect(whose).toBeVisible();
  await button(/^Undo/).click();
  await expect(whose).toBeHidden();
});

test('the chooser names an engine and runs on it', async ({ app, page }) => {
  const { command, button, scrubber } = screenOf(page);
  await app.open();
  await scrubber.waitFor();
  await command('Choose an engine');
  await page.getByLabel('We run Spark').check();
  await expect(page.getByRole('status', { name: 'Advice' })).toContainText('Spark Structured Streaming');
  await button('Run on Spark').click();
  await expect(button(/^Engine/)).toHaveText(/Spark/);
});

test('an edited v2 replays the log, catches up and takes over', async ({ app, page }) => {
  const { tab, button, node, inspector } = screenOf(page);
  await app.open();
  await tab('Reprocess');
  await button(/^Kappa/).click();
  await node('watermark').click();
  await inspector.getByLabel('Delay', { exact: true }).fill('15s');
  const outcome = page.getByRole('status', { name: 'Outcome' });
  await expect(outcome).toContainText(/catches up at 12:03:08.*1 of \d results differs/);

  await button('Results').click();
  const alert = page.getByRole('row').filter({ hasText: 'A · 12:00–12:01' });
  await button('v2 starts').click();
  await expect(alert).toContainText('n 4 from v1');
  await button('Cut-over').click();
  await expect(alert).toContainText('n 4 from v2');
  await button('v2 starts').click();
  await button('Cut over here').click();
  await expect(outcome).toContainText('too early');
  await expect(alert).toContainText('none from v2');
});
