import { rowsAt } from '../../shared/testing/findings';
import { windowed } from '../../shared/testing/pipelines';
import { expect, test } from './fixtures';
import { screenOf } from './screen';

test.use({ viewport: { width: 1440, height: 900 } });

const pipeline = windowed(rowsAt([1], [5], [12], [18], [25]));

test('Shift+drag selects nodes and no text, so that they can be copied', async ({ app, page }) => {
  const { node, centre, drag, field } = screenOf(page);
  await app.open(pipeline);
  await page.locator('.transport-count').dblclick();
  await node('wm').click();
  await field('Delay').focus();
  const [from, to] = [await centre(node('key')), await centre(node('win'))];
  await page.keyboard.down('Shift');
  await drag({ x: from.x - 82, y: from.y - 60 }, { x: to.x + 82, y: to.y + 60 });
  await page.keyboard.up('Shift');
  await page.keyboard.press('Control+c');
  await page.keyboard.press('Control+v');
  await expect(page.locator('.react-flow__node')).toHaveCount(7);
});

test('a drag is one Undo however slow, and Escape cancels it', async ({ app, page }) => {
  const { node, dot, centre, button, tags } = screenOf(page);
  const { mouse, keyboard } = page;
  await app.open(pipeline);
  for (const dragged of [node('key'), dot(2)]) {
    const start = await centre(dragged);
    const isBack = async () => {
      await expect(button('Undo')).toBeDisabled();
      await expect.poll(() => centre(dragged)).toEqual(start);
    };
    const begin = async () => {
      await mouse.move(start.x, start.y);
      await mouse.down();
      await mouse.move(start.x + 40, start.y - 20, { steps: 4 });
      await expect(button('Undo')).toBeEnabled();
    };
    await begin();
    await page.waitForTimeout(1200);
    await mouse.move(start.x + 90, start.y - 40, { steps: 4 });
    await mouse.up();
    await centre(dragged);
    await button('Undo').click();
    await isBack();

    await begin();
    await keyboard.press('Escape');
    await mouse.move(start.x + 90, start.y - 40, { steps: 4 });
    await mouse.up();
    await isBack();
    await expect(button('Redo')).toBeEnabled();
  }
  await node('win').click();
  await expect(tags).toHaveText(['a 2', 'a 2', 'a 1']);
});

test('after a click on a tab or a menu the keys drive the replay; after Tab, the control', async ({
  app,
  page,
}) => {
  const { tab, button, scrubber } = screenOf(page);
  const { keyboard } = page;
  const chooseSpeed = async () => {
    await button(/^Speed/).click();
    await page.getByRole('menuitemradio', { name: 'Frames' }).click();
    await expect(button(/^Speed/)).toBeFocused();
  };
  await app.open(pipeline);
  for (const click of [() => tab('Health'), chooseSpeed]) {
    await scrubber.waitFor();
    await click();
    for (const key of ['Home', 'ArrowRight', 'ArrowRight', 'ArrowLeft']) await keyboard.press(key);
    await expect(scrubber).toHaveValue('1');
    await keyboard.press('Space');
    await button('Pause').click();
  }
  await tab('Health');
  for (const key of ['Tab', 'Shift+Tab', 'ArrowRight']) await keyboard.press(key);
  await expect(page.getByRole('tab', { name: 'Subtasks' })).toHaveAttribute('aria-selected', 'true');
});

test('a found node is one Tab from its settings, where the usual keys work', async ({ app, page }) => {
  const { node, field, inspector, button } = screenOf(page);
  const { keyboard } = page;
  const add = async (typed, id) => {
    await node('wm').click();
    await keyboard.press('/');
    await page.getByPlaceholder('Add a node').pressSequentially(typed);
    await keyboard.press('Enter');
    await node(id).waitFor();
    await keyboard.press('Tab');
  };
  await app.open(pipeline);
  await add('filter', 'filter');
  await keyboard.type('s > 0');
  await keyboard.press('Home');
  await keyboard.type('t');
  await expect(inspector.getByRole('combobox', { name: 'Where' })).toHaveValue('ts > 0');
  await page.waitForTimeout(1200);
  await keyboard.press('End');
  await keyboard.type(' &&');
  await button('Undo').click();
  await expect(inspector.getByRole('combobox', { name: 'Where' })).toHaveValue('true');

  await add('keyBy', 'key-by');
  await expect(field('Key')).toBeFocused();
  await field('Key').selectOption('at');
  await keyboard.press('Control+z');
  await expect(field('Key')).not.toHaveValue('at');
  await keyboard.press('Control+y');
  await expect(field('Key')).toHaveValue('at');

  await node('win').click();
  await button('Add to aggregates').click();
  await expect(field('As').nth(1)).toHaveValue('n2');
  await expect(button(/No warnings/)).toBeVisible();
});

test('Enter builds the imported pipeline, and a number may start with its point', async ({ app, page }) => {
  const { dropFile, button, node, inspector, field } = screenOf(page);
  await app.open(pipeline);
  await dropFile('rows.csv', 'time,k\n2026-01-01T00:00:05Z,a\n2026-01-01T00:00:09Z,b\n');
  await expect(button('Build a pipeline')).toBeEnabled();
  await button(/time zone/).click();
  const zone = page.getByRole('dialog').getByLabel('Time zone');
  await zone.fill('New York');
  await zone.press('Enter');
  await expect(page.getByRole('alert')).toContainText('New York');
  await zone.fill('America/New_York');
  await expect(button('Build a pipeline')).toBeEnabled();
  await page.keyboard.press('Enter');
  await expect(inspector).toContainText('About');
  await node('events').click();
  await button('Generator').click();
  await field('Rows a second').fill('.5');
  await field('Rows a second').press('Enter');
  await expect(field('Rows a second')).toHaveValue('0.5');
});

test('Escape cancels a wire', async ({ app, page }) => {
  const { node, centre, wire, wires } = screenOf(page);
  await app.open({ ...pipeline, edges: pipeline.edges.slice(0, -1) });
  const [from, to] = [await centre(node('win').locator('[data-handleid="out"]')), await centre(node('out'))];
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y, { steps: 4 });
  await page.keyboard.press('Escape');
  await page.mouse.up();
  await expect(wires).toHaveCount(3);
  await wire('win', 'out');
  await expect(wires).toHaveCount(4);
});
