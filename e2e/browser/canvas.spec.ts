import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { rowsAt } from '../../shared/testing/findings';
import { windowed } from '../../shared/testing/pipelines';
import { expect, test } from './fixtures';
import { screenOf } from './screen';

const pipeline = windowed(rowsAt([1], [2], [15]));

test('a node dropped on an edge is inserted, and deleting it closes the gap', async ({ app, page }) => {
  const { button, node, wires, centre, drag, inspector } = screenOf(page);
  await app.open(pipeline);
  await drag(await centre(button('Filter')), await centre(page.getByLabel('Edge from win to out')));
  await expect(page.getByLabel('Edge from filter to out')).toHaveCount(1);

  const where = inspector.getByRole('combobox', { name: 'Where' });
  await where.fill('windowS');
  await page.getByRole('option', { name: 'windowStart' }).click();
  await expect(where).toHaveValue('windowStart');
  await where.fill('n >= 2 # 1');
  await expect(inspector.locator('mark')).toHaveText('#');
  await where.fill('n >= 2');
  await expect(node('filter')).toContainText('1 of 1 passed');

  await node('filter').click();
  await page.keyboard.press('Delete');
  await expect(page.getByLabel('Edge from win to out')).toHaveCount(1);
  await page.keyboard.press('Control+z');
  await expect(wires).toHaveCount(5);
  await page.keyboard.press('Control+Shift+z');
  await expect(wires).toHaveCount(4);
});

test('nodes are copied and pasted, and a broken graph is marked while the replay stays', async ({
  app,
  page,
}) => {
  const { node, tags } = screenOf(page);
  await app.open(pipeline);
  await expect(tags).toHaveText(['a 2', 'a 1']);
  await node('win').click();
  await page.keyboard.press('Control+c');
  await page.keyboard.press('Control+v');
  await expect(node('win-2')).toContainText('Nothing reaches this node');
  await expect(tags).toHaveText(['a 2', 'a 1']);
});

test('a wire that cannot connect says why, and an edge explains itself', async ({ app, page }) => {
  const { wire, wires, centre, inspector } = screenOf(page);
  await app.open(pipeline);
  await wire('win', 'wm');
  await expect(page.getByText('This makes a cycle')).toBeVisible();
  await expect(wires).toHaveCount(4);
  const { x, y } = await centre(page.getByLabel('Edge from key to win'));
  await page.mouse.click(x, y);
  await expect(inspector).toContainText('Hashed by key');
});

test('a setting that cannot work is refused at its node, with the fix', async ({ app, page }) => {
  const { node, inspector } = screenOf(page);
  await app.open(pipeline);
  await node('win').click();
  await inspector.getByLabel('Window', { exact: true }).selectOption('Hopping');
  await inspector.getByLabel('Slide').fill('0');
  await inspector.getByLabel('Slide').press('Enter');
  await expect(node('win')).toContainText('“Slide” must be longer than 0, such as "5s".');
});

test('inline rows are edited as a table, and unsaved work survives a crash', async ({ app, page }) => {
  const { node, button, tags } = screenOf(page);
  await app.open(pipeline);
  await node('in').click();
  await button('Edit 3 rows').click();
  await page.getByLabel('k of row 2').fill('b');
  await page.keyboard.press('Escape');
  await node('win').click();
  await expect(tags).toHaveText(['a 1', 'b 1', 'a 1']);
  await expect(async () => {
    const drafts = readdirSync(join(app.home, 'drafts')).filter((name) => name.endsWith('.json'));
    expect(drafts).toHaveLength(1);
  }).toPass();
  await app.crash();
  await app.open();
  await expect(tags).toHaveText(['a 1', 'b 1', 'a 1']);
});
