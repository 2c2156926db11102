import { expect, test } from './fixtures';
import { screenOf } from './screen';

const at = (second) => new Date(Date.UTC(2026, 0, 1, 12) + second * 1000).toISOString();
const dump = (rows) =>
  rows
    .map((row, offset) =>
      JSON.stringify({
        topic: 'clicks',
        partition: row.partition,
        offset,
        tstype: 'logappend',
        ts: Date.parse(at(row.came)),
        key: row.user,
        payload: JSON.stringify({ eventTime: at(row.happened), user: row.user }),
      }),
    )
    .join('\n');
const steady = Array.from({ length: 300 }, (_, second) => ({
  partition: second % 2,
  happened: second,
  came: second + 1,
  user: `u${second % 3}`,
}));

test('from a dropped dump with a stalled partition to its fix', async ({ app, page }) => {
  const { dropFile, button, inspector } = screenOf(page);
  await app.open();
  await dropFile(
    'clicks.jsonl',
    dump(steady.filter(({ partition, happened }) => partition === 0 || happened < 40)),
  );
  await expect(page.getByLabel('Event time', { exact: true })).toHaveValue('eventTime');
  await expect(page.getByLabel('Partition', { exact: true })).toHaveValue('kafka.partition');
  await button('Build a pipeline').click();
  await expect(inspector).toContainText('Partition 1 had no data');
  await inspector
    .getByRole('group', { name: /go idle/ })
    .first()
    .getByRole('button', { name: 'Apply' })
    .click();
  await expect(button(/No warnings/)).toBeVisible();
  await button('Undo').click();
  await expect(button(/1 warning/)).toBeVisible();
});

test('a late row is found, explained, weighed against the true answer and swept away', async ({
  app,
  page,
}) => {
  const { dropFile, button, inspector, tab } = screenOf(page);
  await app.open();
  await dropFile('clicks.jsonl', dump(steady.with(100, { ...steady[100], happened: 75 })));
  await button('Build a pipeline').click();
  await expect(inspector).toContainText('1 of 300 rows was dropped');

  await tab('Why');
  await page.getByLabel('Find a row').fill('101');
  await button(/Row 101 was dropped/).click();
  await expect(inspector).toContainText('where row 99 (event time 12:01:38) had put partition 0');
  await tab('Results');
  await button('Differences').click();
  await expect(page.getByRole('table', { name: 'Results' }).getByRole('row')).toHaveText([
    /Window/,
    /u1.*4.*5.*−1/,
  ]);
  await tab('Sweep');
  await button('Sweep').click();
  await page.locator('.sweep-chart circle[data-lossless="true"]').first().click();
  await expect(button(/No warnings/)).toBeVisible();
});

test('the import asks about day and month, and offers to skip an unreadable row', async ({ app, page }) => {
  const { dropFile, button, node } = screenOf(page);
  await app.open();
  await dropFile(
    'visits.csv',
    'time;shop\n03/04/2026 10:00;a\n03/04/2026 10:05;b\nsoon;a\n03/04/2026 10:07;a\n',
  );
  await expect(button('Build a pipeline')).toBeDisabled();
  await page.getByLabel('Event time', { exact: true }).selectOption('time');
  await button('Day first').click();
  await expect(page.getByRole('alert')).toContainText('line 4');
  await button('Skip such rows').click();
  await button('Build a pipeline').click();
  await expect(node('events')).toContainText('3 of 3 read');
});

test('a part leads to its folder, whose date and clock are one time, also after a reload', async ({
  app,
  page,
}) => {
  const { button, command, choosePath, node, field } = screenOf(page);
  const part = (hour) =>
    `day,clock,user\n${steady.map(({ happened, user }) => `2026-01-01,${hour}${at(happened).slice(13, 19)},${user}\n`).join('')}`;
  app.write('clicks/site=b/part-0.csv', part(13));
  const first = app.write('clicks/site=a/part-0.csv', part(12));
  await app.open();
  await command('Import events…');
  await choosePath(first);
  await button('All parts').click();
  await expect(page.getByRole('dialog')).toContainText('CSV · 2 parts · 600 rows · 4 fields');
  await button('Build a pipeline').click();
  await expect(button(/No warnings/)).toBeVisible();
  await page.reload();
  await node('events').click();
  await expect(field('Event time')).toHaveValue('day');
  await expect(field('Event time 2')).toHaveValue('clock');
});

test('of two lists in one object, the import asks which has the rows', async ({ app, page }) => {
  const { dropFile, button } = screenOf(page);
  const rows = steady.map(({ happened, user }) => ({ ts: at(happened), user }));
  await app.open();
  await dropFile('export.json', JSON.stringify({ clicks: rows, orders: rows.slice(0, 40) }));
  await button('orders').click();
  await expect(page.getByRole('dialog')).toContainText('JSON · 40 rows');
  await button('Build a pipeline').click();
  await expect(button(/No warnings/)).toBeVisible();
});

test('Enter after a typed setting shows the new rows, and builds nothing yet', async ({ app, page }) => {
  const { dropFile } = screenOf(page);
  const rows = steady.map(({ happened, user }) => ({ ts: at(happened), user }));
  const dialog = page.getByRole('dialog');
  await app.open();
  await dropFile(
    'pages.json',
    [rows.slice(0, 5), rows.slice(5)].map((data) => JSON.stringify({ data })).join('\n'),
  );
  await expect(dialog).toContainText('2 rows');
  await dialog.getByText(/^Format, encoding/).click();
  await dialog.getByLabel('Rows field').fill('data');
  await page.keyboard.press('Enter');
  await expect(dialog).toContainText('300 rows');
});
