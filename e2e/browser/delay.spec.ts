import { rowsAt } from '../../shared/testing/findings';
import { twoSided, windowed } from '../../shared/testing/pipelines';
import { expect, test } from './fixtures';
import { screenOf } from './screen';

test.use({ viewport: { width: 1280, height: 720 } });

/** Ten minutes of rows, 100 to 299 ms late. Three come 3, 8 and 40 s late, each from the end of a window. */
const STRAGGLERS = { 1025: 3000, 3075: 8000, 4395: 40_000 };
const ROWS = Array.from({ length: 6000 }, (_, row) => {
  const at = Date.UTC(2026, 0, 1) + row * 100;
  return { ts: at - (STRAGGLERS[row] ?? 100 + ((row * 37) % 200)), at, k: `k${row % 3}`, p: row % 2 };
});

function timelineOf(page) {
  const plot = page.locator('svg.plot');
  const strip = page.getByRole('scrollbar', { name: 'Overview of the run' });
  return {
    ...screenOf(page),
    plot,
    strip,
    radio: (name) => page.getByRole('radio', { name, exact: true }),
    stretch: () => strip.getAttribute('aria-valuetext'),
    /** Whether the ring around the frame's row is within the plot's frame. */
    showsStep: async () => {
      const [ring, frame] = await Promise.all(
        [page.locator('.plot-step'), page.locator('.plot-axes > path')].map((each) => each.boundingBox()),
      );
      if (!ring || !frame) return false;
      const [x, y] = [ring.x + ring.width / 2, ring.y + ring.height / 2];
      return x >= frame.x && x <= frame.x + frame.width && y >= frame.y && y <= frame.y + frame.height;
    },
  };
}

const pipeline = (app, more = {}, rows = ROWS) => {
  app.write('rows.jsonl', rows.map((row) => JSON.stringify(row)).join('\n'));
  return windowed([], {
    source: { events: undefined, file: 'rows.jsonl', partition: 'p' },
    watermark: { delay: '1s' },
    ...more,
  });
};

test('real delays open in the Delay view, which shares its selection, key, lanes and export', async ({
  app,
  page,
}) => {
  const { radio, plot, centre, inspector, button, command, choosePath, toast } = timelineOf(page);
  await app.open(pipeline(app));
  await expect(radio('Delay')).toBeChecked();
  await expect(plot).toContainText('Dropped (3)');
  await expect(plot).toContainText('Median delay 200ms');
  await expect(page.locator('.plot-lane-name')).toHaveText(['Partition 0', 'Partition 1']);

  // The last straggler is the highest cross, and the furthest right.
  const crosses = await page.locator('[clip-path] .plot-dot[data-look=dropped]').boundingBox();
  expect(crosses.y + crosses.height).toBeLessThan((await centre(page.locator('.plot-grip'))).y);
  await page.mouse.click(crosses.x + crosses.width - 4, crosses.y + 4);
  await expect(inspector).toContainText('Row 4,396 was dropped');
  await expect(plot).toContainText('Row 4,396 was delayed 40s');
  await radio('Two clocks').check();
  await expect(plot).toHaveAccessibleName(/event time across/);
  await expect(plot).toContainText('Row 4,396 was delayed 40s');
  await page.keyboard.press('v');
  await expect(radio('Delay')).toBeChecked();

  await button('All keys').click();
  await page.getByRole('option', { name: 'k0' }).click();
  await expect(plot).toContainText('Dropped (2)');
  await command('Timeline as svg');
  await choosePath('plot.svg');
  await expect(toast).toContainText('Saved plot.svg');
  expect(app.read('plot.svg')).toMatch(/↑ Delay · key k0.*Watermark lag/s);
  expect(app.read('plot.svg')).not.toContain('data-control');
});

test("dragging the watermark's line counts what it would drop, and sets the delay in one step", async ({
  app,
  page,
}) => {
  const { plot, centre, node, button } = timelineOf(page);
  await app.open(pipeline(app));
  const trial = page.getByRole('status', { name: 'Delay on trial' });
  const grip = await centre(page.locator('.plot-grip'));
  const level = async (text) =>
    (await centre(plot.locator('.plot-axes text', { hasText: new RegExp(`^${text}$`) }))).y;
  const [tenSeconds, aSecond] = [await level('10s'), await level('1s')];

  await page.mouse.move(grip.x, grip.y);
  await expect(page.getByRole('tooltip')).toContainText('Drag to change the delay of wm, now 1s');
  await page.mouse.down();
  await page.mouse.move(grip.x, tenSeconds, { steps: 4 });
  await expect(trial).toContainText(/A delay of (9|9\.5|10)s would drop 1 row\./);
  await page.keyboard.press('Escape');
  await expect(trial).toBeHidden();
  await page.mouse.up();
  await expect(button('Undo')).toBeDisabled();

  // A key that takes the plot away ends the drag too.
  await page.mouse.move(grip.x, grip.y);
  await page.mouse.down();
  await page.mouse.move(grip.x, tenSeconds, { steps: 4 });
  await expect(trial).toBeVisible();
  await page.keyboard.press('v');
  await page.mouse.up();
  await page.keyboard.press('v');
  await centre(page.locator('.plot-grip'));
  await expect(trial).toBeHidden();
  await expect(button('Undo')).toBeDisabled();

  // Sideways it pans, and it stops above the greatest delay.
  await page.mouse.move(grip.x - 300, grip.y);
  await page.mouse.down();
  await page.mouse.move(grip.x - 100, grip.y + 9, { steps: 8 });
  await page.mouse.up();
  await expect(button('Undo')).toBeDisabled();
  await page.mouse.move(grip.x, grip.y);
  await page.mouse.down();
  await page.mouse.move(grip.x, 0, { steps: 4 });
  await expect(trial).toContainText(/A delay of \dm[ \ds]* would drop no rows\./);
  await page.keyboard.press('Escape');
  await page.mouse.up();

  // On the line itself, to about 5 s.
  await page.mouse.move(grip.x - 300, grip.y);
  await page.mouse.down();
  await page.mouse.move(grip.x - 300, tenSeconds + 0.3 * (aSecond - tenSeconds), { steps: 4 });
  await expect(trial).toContainText(/A delay of [45][.\d]*s would drop 2 rows\./);
  const [, delay] = /delay of (\S+)/.exec(await trial.textContent());
  await page.mouse.up();
  await expect(plot).toContainText('Dropped (2)');
  await expect(node('wm')).toContainText(`${delay} delay`);

  // The next drag's count is not under this one's note, and an Undo ends that drag.
  const moved = await centre(page.locator('.plot-grip'));
  await page.mouse.move(moved.x, moved.y);
  await page.mouse.down();
  await page.mouse.move(moved.x, aSecond, { steps: 4 });
  await expect(trial).toBeVisible();
  await expect(page.locator('.toast')).toBeHidden();
  await page.keyboard.press('Control+z');
  await expect(trial).toBeHidden();
  await page.mouse.up();
  await expect(plot).toContainText('Dropped (3)');
  await expect(button('Undo')).toBeDisabled();
});

test('the strip chooses a stretch, which follows the cursor and outlasts a tab, an edit and a reload', async ({
  app,
  page,
}) => {
  const { strip, stretch, drag, plot, radio, scrubber, tab, showsStep, narration, node, field } =
    timelineOf(page);
  await app.open(pipeline(app));
  await expect(plot).toContainText('Dropped (3)');
  const { x, y, width } = await strip.boundingBox();
  const along = (share) => ({ x: x + width * share, y: y + 12 });
  await drag(along(0.15), along(0.22));
  await expect(plot).toContainText('Dropped (1)');
  await drag(along(0.185), along(0.35));
  await expect(plot).toContainText('none dropped');
  const chosen = await stretch();
  expect(chosen).toMatch(/^00:03:\S+–00:03:/);

  await radio('Two clocks').check();
  await tab('Results');
  await tab('Timeline');
  await node('wm').click();
  await field('Delay').fill('2s');
  await expect(node('wm')).toContainText('2s delay');
  await page.keyboard.press('Control+s');
  await expect(page.locator('.files-state')).toHaveText('Saved');
  expect(await stretch()).toBe(chosen);
  await page.reload();
  await expect(radio('Two clocks')).toBeChecked();
  expect(await stretch()).toBe(chosen);

  // The straggler's event time lies outside the stretch that its arrival is in.
  for (const view of ['Two clocks', 'Delay']) {
    await radio(view).check();
    await scrubber.press('End');
    await scrubber.press('Shift+D');
    await expect(narration).toContainText('Row 4,396');
    await expect.poll(showsStep).toBe(true);
    await scrubber.press('Shift+D');
    await expect(narration).toContainText('Row 3,076');
    await expect.poll(showsStep).toBe(true);
  }
  await page.mouse.click(along(0.9).x, along(0.9).y);
  await expect.poll(stretch).toMatch(/^00:0[89]:\S+–00:09:/);
});

test('a few rows open against both clocks, and can be dragged in the Delay view too', async ({
  app,
  page,
}) => {
  const { radio, dot, centre, drag, tags } = timelineOf(page);
  await app.open(windowed(rowsAt([1, 2], [12, 13], [14, 16], [3, 23], [25, 26])));
  await expect(radio('Two clocks')).toBeChecked();
  await radio('Delay').check();
  await expect(page.locator('.plot-dot[data-record="3"]')).toHaveAttribute('data-look', 'dropped');
  const late = await centre(dot(4));
  await drag(late, { x: late.x, y: (await centre(dot(1))).y });
  await expect(page.locator('.plot-dot[data-record="3"]')).toHaveAttribute('data-look', 'on-time');
  await radio('Two clocks').check();
  await expect(tags).toHaveText(['a 1', 'a 2', 'a 2']);
});

test('a crash shows beside the checkpoint that it restores, and a key leaves an unkeyed node whole', async ({
  app,
  page,
}) => {
  const { radio, node, button } = timelineOf(page);
  const run = { checkpointEvery: '10s', faults: [{ kind: 'crash', at: 20_100, downFor: '2s' }] };
  await app.open(windowed(rowsAt([1], [12, 12, 'b'], [25], [60]), { run }));
  for (const view of ['Delay', 'Two clocks']) {
    await radio(view).check();
    await expect(page.locator('.plot-bolt')).toHaveCount(1);
    await expect(page.locator('.plot-badge[data-restored=true]')).toHaveText('2');
  }
  await button('All keys').click();
  await page.getByRole('option', { name: 'b', exact: true }).click();
  await expect(page.locator('.plot-dot[data-record]')).toHaveCount(1);
  await node('wm').click();
  await expect(page.getByTitle('Filter by key')).toContainText('all rows');
  await expect(page.locator('.plot-dot[data-record]')).toHaveCount(4);
});

test('a row from 1970 can be brought into view, and a file keeps its zoom while another is open', async ({
  app,
  page,
}) => {
  const { button, strip, stretch, drag, plot, command, choosePath } = timelineOf(page);
  const rows = ROWS.slice(0, 20).map((row, index) => ({
    ...row,
    at: row.at + index * 9000,
    ts: index === 9 ? 0 : row.ts + index * 9000,
  }));
  app.write('other.json', windowed(rowsAt([1], [2])));
  await app.open(windowed(rows));
  await expect(page.locator('.plot-dot[data-record]')).toHaveCount(19);
  await button('Show far-off rows').click();
  await expect(plot).toContainText('1980');

  const { x, y, width } = await strip.boundingBox();
  await button('Show the whole run').click();
  await drag({ x: x + width * 0.1, y: y + 12 }, { x: x + width * 0.2, y: y + 12 });
  const chosen = await stretch();
  for (const [file, name] of [
    ['other.json', 'other'],
    ['pipeline.tidemark.json', 'pipeline'],
  ]) {
    await command(/^Open…/);
    await choosePath(file);
    await expect(button(`File: ${name}`)).toBeVisible();
    await expect(plot).toContainText('On time');
  }
  expect(await stretch()).toBe(chosen);
});

test('a trial names the other watermark node, and draws no line that it cannot promise', async ({
  app,
  page,
}) => {
  const { centre } = timelineOf(page);
  const rows = ROWS.slice(0, 1000);
  await app.open(twoSided(rows, rows, { type: 'join', lower: 0, upper: 0 }));
  const grip = await centre(page.locator('.plot-grip'));
  await page.mouse.move(grip.x, grip.y);
  await page.mouse.down();
  await page.mouse.move(grip.x, grip.y - 20, { steps: 4 });
  await expect(page.getByRole('status', { name: 'Delay on trial' })).toContainText(
    /with (left|right)-wm unchanged/,
  );
  await expect(page.locator('.plot-tried')).toHaveCount(0);
});

test('the summary tells a wait after a crash from the delay at the source', async ({ app, page }) => {
  const faults = [{ kind: 'crash', at: ROWS[3000].at, downFor: '60s' }];
  const rows = ROWS.map((row) => ({ ...row, ts: row.at - 200 }));
  await app.open(pipeline(app, { run: { checkpointEvery: '10s', faults } }, rows));
  await page.keyboard.press('m');
  await expect(page.locator('.plot-summary')).toContainText(/p99 200ms at the source, 5\d[.\d]*s here/);
});

test("the line has its engine's name", async ({ app, page }) => {
  await app.open(pipeline(app, { run: { engine: 'kafka-streams' } }));
  const grip = await timelineOf(page).centre(page.locator('.plot-grip'));
  await page.mouse.move(grip.x, grip.y);
  await expect(page.getByRole('tooltip')).toContainText('stream time less grace is');
});

test('in a stall, the grip stays by the lag of the healthy stretch', async ({ app, page }) => {
  const stalled = ROWS.map((row, at) => ({ ...row, p: at < 1000 ? row.p : 0 }));
  await app.open(pipeline(app, {}, stalled));
  const grip = await timelineOf(page).centre(page.locator('.plot-grip'));
  await page.mouse.move(grip.x, grip.y);
  await expect(page.getByRole('tooltip')).toContainText(/between 1[.\d]*s and 1[.\d]*s behind/);
});

test('rows that leave by a late output are not called lost', async ({ app, page }) => {
  const diverted = pipeline(app);
  diverted.nodes.push({ id: 'aside', type: 'sink' });
  diverted.edges.push({ from: 'win', to: 'aside', output: 'late' });
  await app.open(diverted);
  await expect(timelineOf(page).plot).toContainText('To late output (3)');
});

test("a row's tooltip goes when the view leaves the row", async ({ app, page }) => {
  await app.open(pipeline(app));
  await expect(timelineOf(page).plot).toContainText('Dropped (3)');
  const crosses = await page.locator('[clip-path] .plot-dot[data-look=dropped]').boundingBox();
  await page.mouse.move(crosses.x + crosses.width - 4, crosses.y + 4);
  await page.mouse.wheel(0, -800);
  await page.mouse.move(crosses.x + crosses.width - 5, crosses.y + 4);
  await expect(page.getByRole('tooltip')).toContainText('Row 4,396');
  await page.keyboard.press('Home');
  await expect(page.getByRole('tooltip')).toBeHidden();
});
