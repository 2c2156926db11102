import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { countByCard } from '../../main/testing/pipelines';
import { withSettings } from '../../shared/schema/edits';
import { seriousFaults } from './axe';
import { expect, test } from './fixtures';
import { screenOf } from './screen';

test('a graph is exported as SQL, saved, and opened as a new job on the same file', async ({ app, page }) => {
  const { button, choosePath, node, scrubber } = screenOf(page);
  const script = page.getByRole('region', { name: 'The script' });
  const { events } = countByCard().nodes[0];
  app.write('jobs/rows.jsonl', events.map((row) => JSON.stringify(row)).join('\n'));
  const drawn = app.write('jobs/drawn.tidemark.json', countByCard({ file: 'rows.jsonl' }));
  await app.open(drawn);
  await scrubber.waitFor();
  await button('Export').click();
  await page.getByRole('menuitem', { name: 'Flink SQL…' }).click();
  await expect(page.getByRole('dialog')).toContainText('the same 3 results');
  expect(await seriousFaults(page, '.dialog')).toEqual([]);

  await button('Files').click();
  await expect(script).toContainText("'connector' = 'filesystem'");
  await button('Kafka').click();
  await expect(script).toContainText("'connector' = 'kafka'");
  await button('Save to a file…').click();
  await choosePath(join(app.folder, 'job.sql'));
  await expect(page.getByRole('dialog')).toHaveCount(1);
  await expect(async () =>
    expect(readFileSync(join(app.folder, 'job.sql'), 'utf8')).toBe(await script.textContent()),
  ).toPass();

  await button('Open as a new job').click();
  await expect(node('win-tumble')).toBeVisible();
  await expect(page.locator('.sql-editor')).toContainText('CREATE TABLE `in`');
  await scrubber.press('End');
  await expect(node('in')).toContainText('5 of 5 read');
  await page.keyboard.press('ControlOrMeta+s');
  await expect(page.getByRole('dialog').getByRole('combobox')).toBeVisible();
  expect(JSON.parse(readFileSync(drawn, 'utf8')).script).toBeUndefined();
});

test('what SQL cannot say leads to its node, or to the Java export', async ({ app, page }) => {
  const { button, command, field, scrubber } = screenOf(page);
  await app.open(withSettings(countByCard(), 'win', { allowedLateness: '5s' }));
  await scrubber.waitFor();
  await command('Flink SQL…');
  await expect(page.getByRole('dialog')).toContainText('Allowed lateness cannot be said in Flink SQL');
  expect(await seriousFaults(page, '.dialog')).toEqual([]);
  await button('Show the node').click();
  await expect(field('Allowed lateness')).toHaveValue('5s');
  await command('Flink SQL…');
  await button('Export as Java…').click();
  await expect(page.getByRole('dialog', { name: "Choose the project's folder" })).toBeVisible();
  expect(await seriousFaults(page, '.dialog')).toEqual([]);
});
