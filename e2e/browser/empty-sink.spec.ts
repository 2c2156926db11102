import { rowsAt } from '../../shared/testing/findings';
import { twoSided } from '../../shared/testing/pipelines';
import { expect, test } from './fixtures';
import { screenOf } from './screen';

const orders = rowsAt([1, 1, 7], [2, 2, 7], [3, 3, 7]);
const people = rowsAt([0, 0, 'id=7'], [30, 30, 'id=7']);

test('one click says why a sink is empty, and its fix fills it until Undo', async ({ app, page }) => {
  const { button, inspector, node } = screenOf(page);
  await app.open(twoSided(orders, people, { type: 'enrich', unmatched: 'drop' }));
  const ask = node('out').getByRole('button', { name: 'Why is this sink empty?' });
  await ask.click();
  await expect(inspector).toContainText('Nothing got past node: 3 rows found no match.');
  const way = inspector.getByRole('list', { name: 'The way to the sink' }).getByRole('listitem');
  await expect(way).toHaveCount(8);
  await expect(way.nth(1)).toContainText('5 → 0');
  await expect(inspector.getByRole('list', { name: 'Edits' })).toContainText('“Set” k = "id=" + k');

  await button('Apply').click();
  await expect(inspector).toContainText('out has 3 rows');
  await expect(ask).toHaveCount(0);

  await page.keyboard.press('ControlOrMeta+z');
  await expect(inspector).toContainText('out is empty');
  await way.nth(1).getByRole('button').click();
  await expect(inspector).toContainText('Row 3 of left found no match');
});
