import { expect, test } from './fixtures';
import { gateOf, largeCsv, onLargeCsv } from './large-files';
import { screenOf } from './screen';
import { dumpOf, JOB } from './sql-jobs';

test.use({ viewport: { width: 1280, height: 720 } });

function partsOf(page) {
  return {
    ...screenOf(page),
    note: page.getByRole('note', { name: 'Partial' }),
    firstPlot: page.locator('.first-picture svg.plot[data-drawn]'),
    wholePlot: page.locator('svg.plot[data-drawn=shown]'),
    verdict: page.getByTitle('Findings', { exact: true }),
  };
}

/** Opens a pipeline on a large file, and stops at its first picture. */
async function openHeld(app, page, csv = largeCsv()) {
  const gate = await gateOf(page);
  gate.close();
  app.write('large.csv', csv);
  await app.open(onLargeCsv());
  await partsOf(page).firstPlot.waitFor();
  return gate;
}

test('a large file shows its first rows, with no verdict, and then all in the same place', async ({
  app,
  page,
}) => {
  const { note, firstPlot, wholePlot, verdict, tab, inspector, button, node, field } = partsOf(page);
  const gate = await openHeld(app, page);
  await expect(note).toContainText('Only the first 999 rows.');
  const box = await firstPlot.boundingBox();
  await firstPlot.click();
  for (const name of ['State', 'Why', 'Output', 'Findings']) {
    await tab(name);
    await expect(inspector).toContainText('once');
    await expect(page.locator('body')).not.toContainText(/No warning|dropped|median|of 999/i);
  }
  await button('Export').click();
  for (const name of [/^Timeline as SVG/, /^Sink's rows as CSV/])
    await expect(page.getByRole('menuitem', { name })).toBeDisabled();
  await page.keyboard.press('Escape');

  gate.open();
  await expect(verdict).toContainText('1 warning');
  await expect(note).toHaveCount(0);
  await expect(wholePlot).toContainText('Dropped (1)');
  expect(await wholePlot.boundingBox()).toEqual(box);

  await node('wm').click();
  await tab('Settings');
  await field('Delay').fill('2h');
  await expect(wholePlot).not.toContainText('Dropped');
  expect(gate.pictures).toBe(1);

  gate.close();
  await page.reload();
  await expect(note).toBeVisible();
  gate.open();
  await expect(note).toHaveCount(0);
  await expect(node('orders')).toContainText('60,000');
});

test('a small file has no first picture', async ({ app, page }) => {
  const gate = await gateOf(page);
  app.write('large.csv', largeCsv(20_000));
  await app.open(onLargeCsv());
  await partsOf(page).wholePlot.waitFor();
  expect(gate.pictures).toBe(0);
});

test('an edit redraws the first picture, and the whole run is of the edited pipeline', async ({
  app,
  page,
}) => {
  const { note, node, field, verdict, wholePlot } = partsOf(page);
  const gate = await openHeld(app, page);
  await node('wm').click();
  await field('Delay').fill('2h');
  await expect.poll(() => gate.pictures).toBe(2);
  await expect(note).toBeVisible();
  gate.open();
  await expect(verdict).toBeVisible();
  await node('win').click();
  await expect(wholePlot).toContainText('none dropped');
  await expect(note).toHaveCount(0);
});

test('an error further down the file takes the first picture away', async ({ app, page }) => {
  const gate = await openHeld(app, page, `${largeCsv()}noon,noon,shop-1,1,x\n`);
  gate.open();
  await expect(page.getByRole('alert').first()).toContainText('line 60002');
  await expect(page.locator('svg.plot')).toHaveCount(0);
});

test('Cancel takes the first picture away, and the run can be started again', async ({ app, page }) => {
  const { note, button, node } = partsOf(page);
  const gate = await openHeld(app, page);
  await button('Cancel').click();
  gate.open();
  await expect(page.getByRole('alert')).toContainText('The run was stopped.');
  await expect(note).toHaveCount(0);
  await button('Run again').click();
  await expect(node('orders')).toContainText('60,000');
});

test("a SQL table's dump is drawn while it is still being handed over, and Undo takes it back", async ({
  app,
  page,
}) => {
  const { note, firstPlot, verdict, dropFile, button } = partsOf(page);
  const gate = await gateOf(page);
  const uploads = [];
  await page.route(/\/upload\?/, (route) => (uploads.push(route) === 2 ? undefined : route.continue()));
  await app.open(app.write('job.sql', JOB));
  await expect(verdict).toContainText('Made-up rows');
  gate.close();
  await dropFile('orders.jsonl', dumpOf(25_000));
  await firstPlot.waitFor();
  await expect(note).toContainText('Only the first 1,000 rows.');
  await expect.poll(() => uploads.length).toBe(2);
  await uploads[1].continue();
  await expect(verdict).toHaveText('Not checked yet');
  await expect.poll(gate.holds).toBe(1);
  await expect(page.getByRole('status', { name: 'Narration' })).toHaveCount(0);
  const [sql, progress] = await Promise.all(
    [button('SQL'), page.locator('header .progress')].map((each) => each.boundingBox()),
  );
  expect(progress.x).toBeGreaterThanOrEqual(sql.x + sql.width);
  await button('Undo').click();
  gate.open();
  await expect(verdict).toContainText('Made-up rows');
  await expect(note).toHaveCount(0);
  await button('Redo').click();
  await expect(page.getByRole('region', { name: 'Tables' })).toContainText('25,000 rows');
});

test('the import shows the first rows at once, and builds on all of them', async ({ app, page }) => {
  const { note, dropFile, button, node, scrubber } = partsOf(page);
  const gate = await gateOf(page);
  const dialog = page.getByRole('dialog');
  await app.open();
  await scrubber.waitFor();
  gate.close();
  await dropFile('large.csv', largeCsv());
  await expect(note).toContainText('Only the first 999 rows.');
  await expect(dialog.getByRole('region', { name: 'First rows' })).toContainText('shop-3');
  await expect(dialog.locator('.profile-delays dd')).toHaveText(['…', '…', '…']);
  await button('Build a pipeline').click();
  await expect(note).toContainText('It goes on once all are read.');
  gate.open();
  await expect(node('events')).toContainText('60,000');
  // A twentieth of the file's 100 minutes. The first rows span 100 seconds.
  await expect(node('window')).toContainText('5m tumbling');
});

test('the import stays open if the rest of the file cannot be read', async ({ app, page }) => {
  const { note, dropFile, button, scrubber } = partsOf(page);
  const gate = await gateOf(page);
  await app.open();
  await scrubber.waitFor();
  gate.close();
  await dropFile('large.csv', `${largeCsv()}noon,noon,shop-1,1,x\n`);
  await note.waitFor();
  await button('Build a pipeline').click();
  gate.open();
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('60002');
  await expect(button('Build a pipeline')).toBeDisabled();
  await expect(note).toHaveCount(0);
});
