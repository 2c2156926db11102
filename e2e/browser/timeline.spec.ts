import { rowsAt, sessions } from '../../shared/testing/findings';
import { twoSided, windowed } from '../../shared/testing/pipelines';
import { expect, test } from './fixtures';
import { screenOf } from './screen';

test.use({ viewport: { width: 1600, height: 1000 } });

test('a row between two sessions merges them', async ({ app, page }) => {
  const { dot, narration, tags, centre } = screenOf(page);
  await app.open(
    windowed(rowsAt([0], [18], [9, 20], [60]), { watermark: { delay: '15s' }, window: sessions('10s') }),
  );
  await expect(page.locator('.plot-box[data-merged]')).toHaveCount(1);
  await expect(page.locator('svg.plot')).toContainText('2 merged');
  const { x, y } = await centre(dot(3));
  await page.mouse.click(x, y);
  await expect(narration).toContainText('merged 2 sessions into 00:00:00–00:00:28');
  await expect(tags).toHaveText(['a 3', 'a 1']);
});

test('a retraction strikes out the pane that it replaces, and a picked pane lights up its rows', async ({
  app,
  page,
}) => {
  const { scrubber, toEnd, centre, tags, inspector } = screenOf(page);
  await app.open(
    windowed(rowsAt([1], [2], [12], [3, 16], [30]), {
      window: { mode: 'retracting', allowedLateness: '10s' },
    }),
  );
  const struck = page.locator('.plot-tag[data-retracted="true"]');
  await toEnd();
  await expect(struck).toHaveText('a 2');
  await scrubber.press('Home');
  await expect(struck).toHaveCount(0);

  const { x, y } = await centre(tags.filter({ hasText: 'a 3' }));
  await page.mouse.click(x, y);
  await expect(inspector).toContainText('fired late');
  await expect(page.locator('path.plot-ring')).toHaveAttribute('d', /^(M[^M]+){3}$/);
});

test('a join shows both sides, its interval and its pairs', async ({ app, page }) => {
  await app.open(
    twoSided(rowsAt([1], [30]), rowsAt([4], [6], [20]), { type: 'join', lower: 0, upper: '10s' }),
  );
  await expect(page.locator('.plot-dot[data-record]')).toHaveCount(5);
  const drawn = (name) => page.locator(`[clip-path] .${name}`);
  await expect(drawn('plot-reach')).toHaveCount(2);
  await expect(drawn('plot-link')).toHaveCount(2);
  await expect(page.locator('.plot-lane[data-holds="true"]')).toContainText(/Right.*holds the minimum/);
});

test('dragging a dot in either time changes the panes, and rows can be added and deleted', async ({
  app,
  page,
}) => {
  const { dot, centre, drag, tags } = screenOf(page);
  await app.open(windowed(rowsAt([1], [5], [12], [18], [25])));
  await expect(tags).toHaveText(['a 2', 'a 2', 'a 1']);
  const [second, third, fourth] = [await centre(dot(2)), await centre(dot(3)), await centre(dot(4))];

  await drag(second, { x: second.x, y: fourth.y });
  await expect(tags).toHaveText(['a 1', 'a 2', 'a 1']);
  await expect(page.locator('.plot-dot[data-record="1"]')).toHaveAttribute('data-look', 'dropped');
  await drag(await centre(dot(2)), { x: (third.x + fourth.x) / 2, y: fourth.y });
  await expect(tags).toHaveText(['a 1', 'a 3', 'a 1']);

  await page.mouse.dblclick(third.x + 40, third.y - 40);
  await expect(tags).toHaveText(['a 1', 'a 4', 'a 1']);
  await page.mouse.click(third.x, third.y);
  await page.keyboard.press('Delete');
  await expect(tags).toHaveText(['a 1', 'a 3', 'a 1']);
});

test('the timeline filters by key, zooms, and is saved as SVG and PNG', async ({ app, page }) => {
  const { button, tags, dot, centre, command, choosePath } = screenOf(page);
  await app.open(windowed(rowsAt([1], [2, 2, '<b>'], [12], [40])));
  await button('All keys').click();
  await page.getByRole('option', { name: '<b>' }).click();
  await expect(tags).toHaveText(['<b> 1']);

  for (const format of ['svg', 'png']) {
    await command(`Timeline as ${format}`);
    await choosePath(`plot.${format}`);
    await expect(page.getByText(`Saved plot.${format}`)).toBeVisible();
  }
  expect(app.read('plot.svg')).toContain('&lt;b&gt; 1');
  expect(app.read('plot.png').slice(1, 4)).toBe('PNG');

  const { x, y } = await centre(dot(2));
  await page.mouse.move(x, y);
  await expect(page.getByRole('tooltip')).toContainText('Row 2');
  await page.mouse.wheel(0, -1500);
  await expect(tags).toHaveCount(0);
  expect((await centre(dot(2))).x).toBeCloseTo(x, -1);
});
