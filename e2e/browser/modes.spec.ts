import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { rowsAt } from '../../shared/testing/findings';
import { largePipeline } from '../../shared/testing/large-pipeline';
import { chain, windowed } from '../../shared/testing/pipelines';
import { seriousFaults } from './axe';
import { designScreenOf } from './design-screen';
import { expect, test } from './fixtures';

test.use({ viewport: { width: 1280, height: 720 } });

const pipeline = windowed(rowsAt([1], [15], [2]));
const settingOf = (app) => join(app.home, 'settings', 'screen.json');

test('one key goes through the modes, and Replay tells and chooses its node', async ({ app, page }) => {
  const { mode, canvas, tags, button } = designScreenOf(page);
  await app.open(pipeline);
  await expect(tags).toHaveCount(2);
  await page.keyboard.press('m');
  await expect(mode).toHaveText('Replay');
  await expect(canvas).toHaveCount(0);
  await button('Node shown: win').click();
  await page.getByRole('menuitemradio', { name: /^wm/ }).click();
  await expect(button('Node shown: wm')).toBeFocused();
  await expect(tags).toHaveCount(0);

  await page.keyboard.press('m');
  await expect(page.getByRole('img', { name: 'Minimap' })).toBeVisible();
  await expect(page.getByRole('tab', { name: 'Timeline' })).toHaveCount(0);
  expect((await canvas.boundingBox()).height).toBeGreaterThan(580);
  await page.keyboard.press('m');
  await expect(mode).toHaveText('Split');
});

test('Delete takes only what is in sight', async ({ app, page }) => {
  const { button, node, toast, centre } = designScreenOf(page);
  await app.open(windowed(rowsAt([1], [15], [2, 20])));
  const dot = await centre(page.locator('.plot-dot[data-record][data-look=dropped]'));
  await page.mouse.click(dot.x, dot.y);
  await expect(page.getByRole('tab', { name: 'Why' })).toHaveAttribute('aria-selected', 'true');
  await button('Design').click();
  await page.keyboard.press('Delete');
  await node('wm').click();
  await button('Replay').click();
  await page.keyboard.press('Delete');
  await button('Split').click();
  await page.keyboard.press('Delete');
  await expect(toast).toContainText('Deleted wm.');
  await button('Undo').click();
  await expect(button('Undo')).toBeDisabled();
});

test('what asks for a view or for the canvas brings it into sight', async ({ app, page }) => {
  const { mode, button, command, tab, inspector, node } = designScreenOf(page);
  await app.open(pipeline);
  await node('win').waitFor();
  const showFinding = async () => {
    await tab('Findings');
    await inspector.getByRole('button', { name: /^Show/ }).first().click();
  };
  for (const [from, ask] of [
    ['Design', () => command('Show Health')],
    ['Design', showFinding],
    ['Design', () => button('Show the timeline').click()],
    ['Replay', () => page.keyboard.press('f')],
    ['Replay', () => command('Add Source')],
  ]) {
    await button(from).click();
    await expect(mode).toHaveText(from);
    await ask();
    await expect(mode).toHaveText('Split');
  }
  await expect(node('source')).toBeInViewport({ ratio: 0.99 });
});

test('a new pipeline opens in Design, which leads to a finished one and then stays', async ({
  app,
  page,
}) => {
  const { mode, button, nextStep, node, wires, canvas, tags } = designScreenOf(page);
  await app.open();
  await tags.first().waitFor();
  await page.keyboard.press('Control+Alt+n');
  await expect(mode).toHaveText('Design');
  await expect(button('Choose a file…')).toBeInViewport();
  await button('Add a source').click();
  await expect(nextStep).toContainText('Nothing reads source yet');
  await button('Add a watermark').click();
  await expect(nextStep).toContainText('What leaves watermark reaches no sink');
  await button('Dedupe').click();
  await expect(canvas.getByRole('alert')).toContainText('dedupe: Its input is not keyed');
  await button('Undo').click();
  await button('Add a sink').click();
  await expect(nextStep).toHaveText('Every node is wired.');
  await expect(wires).toHaveCount(2);
  await expect(node('sink')).toContainText('writes');
  await expect(mode).toHaveText('Design');
  await page.reload();
  await expect(wires).toHaveCount(2);
  await expect(mode).toHaveText('Design');
});

test('an unfinished file opens in Design, and an import from the start page in Split', async ({
  app,
  page,
}) => {
  const { mode, nextStep, choosePath, button } = designScreenOf(page);
  await app.open(windowed([]));
  await expect(nextStep).toContainText('in has no rows');
  await app.open(chain([]));
  await expect(mode).toHaveText('Design');
  await button('Choose a file…').click();
  await choosePath(app.write('rows.csv', 'ts,k\n2026-01-01T00:00:05Z,a\n2026-01-01T00:00:01Z,b\n'));
  await button('Build a pipeline').click();
  await expect(page.locator('svg.plot')).toBeVisible();
});

test("nothing undoes the user's sizes or zoom, not even a restart", async ({ app, page }) => {
  const { button, node, canvas, resize, view, zoom, mode, tab } = designScreenOf(page);
  await app.open(pipeline);
  await node('win').waitFor();
  const usual = await canvas.boundingBox();
  const box = async () => Object.values(await canvas.boundingBox()).map(Math.round);
  await resize('canvas', 0, 150);
  await button('Zoom out').click();
  await button('Zoom out').click();
  const zoomed = await zoom.textContent();
  await resize('palette', 40, 0);
  await resize('inspector', -30, 0);
  const sized = [usual.x + 40, usual.y, usual.width - 70, usual.height + 150].map(Math.round);
  await expect.poll(box).toEqual(sized);
  await expect(zoom).toHaveText(zoomed);
  const viewed = await view();

  for (const act of [
    async () => {
      await node('wm').click();
      await button('Filter').click();
      await node('filter').waitFor();
    },
    () => button('Undo').click(),
    async () => {
      for (const name of ['Design', 'Replay', 'Split']) await button(name).click();
    },
    async () => {
      await button('Lessons').click();
      await resize('lesson', 50, 0);
      await button('Close the lessons').click();
    },
    async () => {
      await page.setViewportSize({ width: 900, height: 400 });
      await expect.poll(box).not.toEqual(sized);
      await page.setViewportSize({ width: 1280, height: 720 });
    },
    () => page.reload(),
  ]) {
    await act();
    await expect.poll(box).toEqual(sized);
    await expect.poll(view).toBe(viewed);
  }

  await button('Replay').click();
  await expect
    .poll(() => existsSync(settingOf(app)) && readFileSync(settingOf(app), 'utf8'))
    .toContain('replay');
  await app.open('pipeline.tidemark.json');
  await expect(mode).toHaveText('Replay');
  await button('Split').click();
  await expect.poll(box).toEqual(sized);
  await expect.poll(view).toBe(viewed);

  await button('Lessons').click();
  await button(/Panes/).click();
  await tab('Map');
  await expect.poll(box).toEqual([361, sized[1], expect.any(Number), sized[3]]);
});

test('an unsaved pipeline keeps its zoom across a reload, and a size set by keys is kept too', async ({
  app,
  page,
}) => {
  const { button, node, view, canvas, centre } = designScreenOf(page);
  await app.open(chain([]));
  await button('Start page').click();
  await page.getByRole('dialog').getByRole('button', { name: 'Clicks and payments' }).click();
  await node('join').click();
  await button('Filter').click();
  await button('Zoom in').click();
  const usual = await canvas.boundingBox();
  await page.getByRole('separator', { name: 'Resize the canvas' }).focus();
  await page.keyboard.press('ArrowDown');
  await centre(canvas);
  const [sized, viewed] = [await canvas.boundingBox(), await view()];
  expect(sized.height).toBeGreaterThan(usual.height);
  await page.reload();
  await node('filter').waitFor();
  await expect.poll(view).toBe(viewed);
  await expect.poll(async () => (await canvas.boundingBox()).height).toBeCloseTo(sized.height, 0);
});

test('the timeline is exported from Design', async ({ app, page }) => {
  const { button, tags, command, choosePath, toast } = designScreenOf(page);
  await app.open(pipeline);
  await tags.first().waitFor();
  await button('Design').click();
  await command('Timeline as SVG');
  await choosePath('plot.svg');
  await expect(toast).toContainText('Saved plot.svg');
  expect(app.read('plot.svg')).toContain('<svg');
});

test('a double click on a line gives its panel back to the app', async ({ app, page }) => {
  const { node, canvas, resize, centre } = designScreenOf(page);
  await app.open(pipeline);
  await centre(node('win'));
  const height = async () => Math.round((await canvas.boundingBox()).height);
  const usual = await height();
  await resize('canvas', 0, 150);
  await expect.poll(height).toBe(usual + 150);
  const isKept = () => existsSync(settingOf(app)) && 'canvas' in JSON.parse(readFileSync(settingOf(app))).app;
  await expect.poll(isKept).toBe(true);
  const { x, y } = await centre(page.getByRole('separator', { name: 'Resize the canvas' }));
  await page.mouse.dblclick(x, y + 2);
  await expect.poll(height).toBe(usual);
  await expect.poll(isKept).toBe(false);
  await page.reload();
  await centre(node('win'));
  await expect.poll(height).toBe(usual);
  await app.open(largePipeline());
  await expect.poll(height).toBeGreaterThan(usual);
});

test('what was remembered is ignored where it is damaged', async ({ app, page }) => {
  const { canvas, mode, node, expectAllInView } = designScreenOf(page);
  const path = app.write('pipeline.tidemark.json', pipeline);
  const values = { mode: 'cinema', canvas: { split: { x: 0, y: 0, zoom: 0 } } };
  mkdirSync(join(app.home, 'settings'), { recursive: true });
  writeFileSync(
    settingOf(app),
    JSON.stringify({ app: { canvas: 'tall', palette: 200 }, documents: [{ path, values }] }),
  );
  await app.open(path);
  await node('win').waitFor();
  await expect(mode).toHaveText('Split');
  await expectAllInView();
  await expect.poll(async () => Math.round((await canvas.boundingBox()).x)).toBe(201);
});

test("a lesson keeps the reader's mode and zoom, shows what it speaks of, and has its palette in reach", async ({
  app,
  page,
}) => {
  const { button, mode, tab, zoom, tags } = designScreenOf(page);
  await app.open();
  await tags.first().waitFor();
  await button('Design').click();
  await button('Lessons').click();
  await button(/Design exercise/).click();
  await expect(mode).toHaveText('Split');
  await button('Zoom in').click();
  const zoomed = await zoom.textContent();
  await button('Replay').click();
  await button('Next').click();
  await expect(page.getByText(/^Step 2 of/)).toBeVisible();
  await expect(mode).toHaveText('Replay');
  await button('Split').click();
  await expect(zoom).toHaveText(zoomed);
  await button('Replay').click();
  await tab('Sandbox');
  await expect(mode).toHaveText('Split');
  await expect(page.getByLabel('Not met').first()).toBeVisible();
  await expect(button('Sink')).toBeInViewport({ ratio: 1 });
});

for (const colorScheme of ['light', 'dark']) {
  test(`axe finds no serious fault in Design or Replay in the ${colorScheme} theme`, async ({
    app,
    page,
  }) => {
    const { button, pull, offers, node } = designScreenOf(page);
    const expectNoFault = async (sign) => {
      await sign.first().waitFor();
      expect(await seriousFaults(page)).toEqual([]);
    };
    await page.emulateMedia({ colorScheme });
    await app.open(largePipeline());
    await node('orders').waitFor();
    await button('Replay').click();
    await expectNoFault(button(/^Node shown/));
    await button('Design').click();
    await expectNoFault(button('Why is this sink empty?'));
    await pull('normalise', 'out', 80);
    await expectNoFault(offers);
    await page.keyboard.press('Escape');
    await page.keyboard.press('Control+Alt+n');
    await expectNoFault(button('Add a source'));
  });
}
