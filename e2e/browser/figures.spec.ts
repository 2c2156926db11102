import { expect, test } from './fixtures';
import { screenOf } from './screen';

test.use({ viewport: { width: 1280, height: 720 } });

/** Four keys have a window open when the last row comes. The row at 12:00:40 closes the one before. */
const job = (more = {}) => {
  const rows = [
    ['01', 'A'],
    ['40', 'A'],
    ['41', 'B'],
    ['42', 'C'],
    ['43', 'D'],
  ];
  const nodes = [
    {
      id: 'in',
      type: 'source',
      eventTime: 'ts',
      events: rows.map(([second, card]) => ({ ts: `2026-01-01T12:00:${second}Z`, card })),
    },
    { id: 'wm', type: 'watermark' },
    { id: 'key', type: 'keyBy', field: 'card' },
    {
      id: 'win',
      type: 'window',
      window: { kind: 'tumbling', size: '30s' },
      aggregates: [{ fn: 'count', as: 'n' }],
    },
    { id: 'out', type: 'sink' },
  ];
  return {
    version: 1,
    nodes,
    edges: nodes.slice(1).map(({ id }, index) => ({ from: nodes[index].id, to: id })),
    ...more,
  };
};

test('a sink saves the rows at the cursor or those of the whole run, as its menu says', async ({
  app,
  page,
}) => {
  const { tab, button, choosePath, toEnd } = screenOf(page);
  await app.open(job());
  await tab('Output');
  const saved = async (item, name) => {
    await button('Save its rows').click();
    await page.getByRole('menuitem', { name: item }).click();
    await choosePath(name);
    await expect(() => app.read(name)).toPass();
    return app.read(name).trim().split('\r\n').slice(1);
  };
  expect(await saved(/^1 row written so far, at 12:00:43.*CSV/, 'cursor.csv')).toEqual([
    expect.stringMatching(/^A,2026-01-01T12:00:00.000Z,2026-01-01T12:00:30.000Z,1,.*,visible$/),
  ]);
  await button('1 seen outside').click();
  expect(await saved(/^5 rows seen outside at the end.*CSV/, 'all.csv')).toHaveLength(5);
  await toEnd();
  await button('Save its rows').click();
  await expect(page.getByRole('menuitem')).toHaveCount(2);
});

test('a savepoint from the opening cursor restores what the node holds, and v1 outlasts a change of way', async ({
  app,
  page,
}) => {
  const { tab, button, node, inspector } = screenOf(page);
  const outcome = page.getByRole('status', { name: 'Outcome' });
  await app.open(job());
  await tab('Reprocess');
  await button(/^Savepoint/).click();
  await expect(outcome).toContainText(/restores 4 windows.*edit a node/);
  await node('wm').click();
  await inspector.getByLabel('Delay', { exact: true }).fill('2 Seconds');
  await expect(outcome).toContainText('Your edits change no result');

  await page.locator('.view-head').getByRole('button', { name: 'Savepoint' }).click();
  await page.getByRole('group', { name: 'Way' }).getByRole('button', { name: 'Kappa' }).click();
  await expect(outcome).toContainText(/v2 starts at 12:00:43.*Your edits change no result/);
  await button('Keep the present graph as v1').click();
  await expect(page.getByText('Replaced v1 with the present graph.')).toBeVisible();
  await expect(outcome).toContainText('edit a node');
  await page.keyboard.press('Escape');
  await button('Remove this plan').click();
  await expect(page.getByText('Removed the plan, and v1 with it.')).toBeVisible();
  await page.keyboard.press('ControlOrMeta+z');
  await expect(outcome).toContainText('v2 starts');
});

test('Why finds a key by its field, and a click on the timeline ends the search', async ({ app, page }) => {
  const { tab, inspector, dot, centre } = screenOf(page);
  await app.open(job());
  await tab('Why');
  const box = page.getByRole('searchbox', { name: 'Find a row or a window' });
  // The second time round, the row is picked already.
  for (const text of ['Card b', 'card=B']) {
    await box.fill(text);
    await expect(inspector.getByRole('button', { name: /of card B/ })).toBeVisible();
    const { x, y } = await centre(dot(1));
    await page.mouse.click(x, y);
    await expect(inspector.getByRole('heading', { name: /^Row 1 / })).toBeVisible();
    await expect(box).toHaveValue('');
  }
});
