import type { Page } from '@playwright/test';
import { rowsAt } from '../../shared/testing/findings';
import { windowed } from '../../shared/testing/pipelines';
import { seriousFaults } from './axe';
import { designScreenOf } from './design-screen';
import { expect, test } from './fixtures';
import { legibilityFaults } from './legibility';
import { dumpOf, JOB, SILENT_JOB, TWO_TABLES } from './sql-jobs';

test.use({ viewport: { width: 1280, height: 720 } });

function sqlScreenOf(page: Page) {
  const screen = designScreenOf(page);
  const panel = page.getByRole('region', { name: 'SQL' });
  const editor = panel.getByRole('textbox', { name: 'Script' });
  return {
    ...screen,
    panel,
    editor,
    card: (title) => page.getByLabel(new RegExp(`, ${title} node$`)),
    table: (name) => panel.getByRole('listitem').filter({ has: page.getByText(name, { exact: true }) }),
    cause: page.getByRole('status', { name: 'Error in the SQL' }),
    madeUp: page.getByRole('note', { name: 'Made-up rows' }),
    detach: page.getByRole('dialog', { name: 'Detach the graph from its SQL?' }),
    marked: async (look) => (await editor.locator(look).allTextContents()).join(''),
    clipboard: () => page.evaluate(() => navigator.clipboard.readText()),
    paste: async (text) => {
      await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
      await page.keyboard.press('ControlOrMeta+v');
    },
    /** Puts the cursor at the end of the line with that text, less some characters. */
    goAfter: async (text, back = 0) => {
      const line = editor.locator('.cm-line', { hasText: text });
      await line.scrollIntoViewIfNeeded();
      const { width, height } = await line.boundingBox();
      await line.click({ position: { x: width - 20, y: height - 6 } });
      for (let times = 0; times < back; times++) await page.keyboard.press('ArrowLeft');
    },
  };
}

test('a job that emits nothing is pasted, given its dump, mended with a click and copied', async ({
  app,
  page,
}) => {
  const { scrubber, paste, dropFile, card, madeUp, inspector, button, editor, clipboard, table, tab, field } =
    sqlScreenOf(page);
  await app.open();
  await scrubber.waitFor();
  await paste(SILENT_JOB);
  await expect(madeUp).toContainText('Made-up rows in orders');
  await expect(table('orders')).toContainText('Made-up rows');

  await dropFile('dump.jsonl', dumpOf(60), card('Source'));
  await expect(table('orders')).toContainText('dump.jsonl· 60 rows');
  await expect(madeUp).toHaveCount(0);
  await expect(page.getByRole('dialog')).toHaveCount(0);
  await expect(inspector).toContainText('subtasks 2 and 3 have no partition');
  await expect(page.getByText(/^Frame 0 /)).toHaveCount(0);
  // A job on a topic has no end at which its windows could fire.
  await tab('Settings');
  await field('At the end').selectOption('hold');
  await expect(button('Why is this sink empty?')).toBeVisible();
  await tab('Findings');
  await button(/^Line \d+$/)
    .first()
    .click();
  await expect(editor).toBeFocused();

  const fix = inspector
    .getByRole('group')
    .filter({ has: page.locator('ins', { hasText: 'idle-timeout' }) })
    .first();
  const added = await fix.locator('ins').textContent();
  expect(added).toMatch(/^SET 'table\.exec\.source\.idle-timeout' = '.+';$/);
  await fix.getByRole('button', { name: 'Apply' }).click();
  await expect(editor).toContainText(added);
  await expect(inspector).not.toContainText('Idle subtask');
  await expect(button('Why is this sink empty?')).toHaveCount(0);

  await button('Copy SQL').click();
  await expect.poll(clipboard).toContain(added);
  expect((await clipboard()).replace(`${added}\n`, '')).toBe(SILENT_JOB);

  await page.keyboard.press('ControlOrMeta+z');
  await expect(editor).not.toContainText('idle-timeout');
  await expect(button('Why is this sink empty?')).toBeVisible();
});

test('typing replans, an error is underlined while the replay stays, and Undo and reload follow', async ({
  app,
  page,
}) => {
  const { goAfter, card, cards, cause, marked, editor, scrubber, centre, button, clipboard } =
    sqlScreenOf(page);
  await app.open(app.write('job.sql', JOB));
  await scrubber.waitFor();
  const [before, place] = [await cards.count(), await centre(card('Window'))];

  await goAfter('GROUP BY', 1);
  await page.keyboard.type(' HAVING SUM(amont) > 100');
  await expect(cause).toContainText('Line 17, column 52');
  await expect(cause).toContainText('amont');
  expect(await marked('.sql-wrong')).toBe('amont');
  await expect(cards).toHaveCount(before);
  await expect(page.locator('.shell-view[data-stale=true] .plot-dot').first()).toBeVisible();
  expect(await centre(card('Window'))).toEqual(place);

  for (let times = 0; times < 'nt) > 100'.length; times++) await page.keyboard.press('ArrowLeft');
  await page.keyboard.type('u');
  await expect(cause).toHaveCount(0);
  await expect(card('Filter')).toContainText('> 100');
  await page.keyboard.press('ControlOrMeta+z');
  await expect(cause).toContainText('amont');
  await page.keyboard.press('ControlOrMeta+Shift+z');
  await expect(card('Filter')).toBeVisible();

  page.on('dialog', (leaving) => leaving.accept());
  await expect(page.locator('.shell-view[data-stale=true]')).toHaveCount(0);
  await page.reload();
  await expect(editor).toContainText('HAVING SUM(amount) > 100;');
  await button('Copy SQL').click();
  await expect
    .poll(clipboard)
    .toBe(JOB.replace('window_end, shop;', 'window_end, shop HAVING SUM(amount) > 100;'));
  expect(app.read('job.sql')).toBe(JOB);
});

test('the editor completes columns and functions, and Enter still ends a line', async ({ app, page }) => {
  const { goAfter, editor } = sqlScreenOf(page);
  const offers = page.getByRole('listbox', { name: 'Completions' }).getByRole('option');
  await app.open(app.write('job.sql', JOB));
  await goAfter('AS revenue');
  for (const [typed, offer] of [
    [', MAX(amo', 'amountINT'],
    [') AS most, UPP', 'UPPER'],
  ]) {
    await page.keyboard.type(typed, { delay: 20 });
    await expect(offers.first()).toContainText(offer);
    await page.keyboard.press('Tab');
  }
  await page.keyboard.type('shop) AS s, sh');
  await offers.first().waitFor();
  await page.keyboard.press('Enter');
  await expect(editor.getByText(/revenue, MAX\(amount\) AS most, UPPER\(shop\) AS s, sh$/)).toBeVisible();
});

test('a node lights its SQL, and the cursor selects its node, whatever the line breaks', async ({
  app,
  page,
}) => {
  const { card, marked, goAfter } = sqlScreenOf(page);
  await app.open(app.write('job.sql', JOB.replaceAll('\n', '\r\n')));
  await card('Watermark').click();
  await expect.poll(() => marked('.sql-lit')).toBe("WATERMARK FOR ts AS ts - INTERVAL '5' SECOND");
  await goAfter('amount INT');
  await expect(card('Source')).toHaveClass(/selected/);
  await goAfter('WATERMARK FOR', 3);
  await expect(card('Watermark')).toHaveClass(/selected/);
  await goAfter('TUMBLE', 5);
  await expect(card('Window')).toHaveClass(/selected/);
});

test('an error of the run lights the SQL of its node', async ({ app, page }) => {
  const { dropFile, cause, marked, editor } = sqlScreenOf(page);
  await app.open(app.write('job.sql', JOB));
  await dropFile('orders.jsonl', '{"shop":"north","amount":1,"ts":"soon"}\n', editor);
  await expect(cause).toContainText('soon');
  expect(await marked('.sql-failing')).toBe('ts TIMESTAMP(3)');
  await expect(editor).not.toContainText('soon');
});

test('a form edits the script, and what SQL cannot hold asks before it detaches', async ({ app, page }) => {
  const { card, field, editor, detach, button, panel, toast, cards } = sqlScreenOf(page);
  await app.open(app.write('job.sql', JOB));
  await card('Watermark').click();
  await field('Delay').fill('');
  await field('Delay').pressSequentially('20s');
  await expect(editor).toContainText("ts - INTERVAL '20' SECOND");
  await field('Delay').pressSequentially('oon');
  await field('Delay').press('Enter');
  await expect(toast).toContainText('The script stays as it was.');
  await expect(field('Delay')).toHaveValue('20s');
  await expect(detach).toHaveCount(0);

  await card('Select').click();
  await field('Name').last().pressSequentially('s');
  await expect(detach).toHaveCount(0);
  await page.keyboard.press('Enter');
  await button('Keep the SQL').click();
  await expect(field('Name').last()).toHaveValue('revenue');

  const all = await cards.count();
  await card('Window').click();
  await page.keyboard.press('Delete');
  await detach.waitFor();
  await page.keyboard.press('Enter');
  await expect(card('Window')).toHaveClass(/selected/);
  await page.keyboard.press('Delete');
  await button('Detach and edit').click();
  await expect(cards).toHaveCount(all - 1);
  await expect(panel).toHaveCount(0);
  await button('Undo').click();
  await expect(editor).toContainText("INTERVAL '20' SECOND");
  await expect(cards).toHaveCount(all);
  await button('Undo').click();
  await expect(editor).toContainText("INTERVAL '5' SECOND");
});

test('a detached script outlasts a reload and a save, and comes back with its file', async ({
  app,
  page,
}) => {
  const { card, button, dropFile, table, editor, panel, choosePath, toast, fileState } = sqlScreenOf(page);
  page.on('dialog', (leaving) => leaving.accept());
  await app.open(
    app.write('job.sql', JOB.replace("'format'", "'properties.ssl.key.password' = 'hunter2',\n  'format'")),
  );
  await dropFile('orders.jsonl', dumpOf(60));
  await expect(table('orders')).toContainText('60 rows');
  await card('Source').click();
  await page.keyboard.press('Delete');
  await button('Detach and edit').click();
  await expect(card('Source')).toHaveCount(0);

  await page.reload();
  await button('Restore SQL').click();
  await expect(editor).toContainText('hunter2');
  await expect(table('orders')).toContainText('orders.jsonl· 60 rows');
  await expect(button('Restore SQL')).toHaveCount(0);
  await expect(card('Source')).toBeInViewport();
  await button('Undo this').click();
  await expect(panel).toHaveCount(0);
  await expect(card('Source')).toHaveCount(0);

  await page.keyboard.press('ControlOrMeta+s');
  await choosePath('job.tidemark.json');
  await expect(toast).toContainText('masked in the saved file');
  await expect(fileState).toHaveText('Saved');
  expect(JSON.parse(app.read('job.tidemark.json')).formerScript).toContain('CREATE TABLE orders');
  expect(app.read('job.tidemark.json')).not.toContain('hunter2');
  await page.reload();
  await button('Restore SQL').click();
  await expect(table('orders')).toContainText('orders.jsonl· 60 rows');
});

test('a row that fails the job is the finding, by the name of its file and at its column', async ({
  app,
  page,
}) => {
  const { dropFile, inspector, madeUp, marked, card, button, editor } = sqlScreenOf(page);
  await app.open(app.write('job.sql', JOB));
  await dropFile('dump.jsonl', '{"shop":"north","amount":"many","ts":"2026-03-14 12:00:00"}\n');
  await expect(inspector).toContainText(/Cannot run.*orders, dump\.jsonl, line 1: .*many/);
  await expect(card('Source')).toContainText('dump.jsonl, line 1');
  await expect(madeUp).toHaveCount(0);
  await expect(page.locator('body')).not.toContainText('uploads');
  expect(await marked('.sql-failing')).toBe('amount INT');
  await button('Show in the SQL').click();
  await expect(editor).toBeFocused();
});

test('a script pasted on a job revises it, keeps its dump and is one Undo away', async ({ app, page }) => {
  const { dropFile, table, card, paste, editor, button, toast } = sqlScreenOf(page);
  await app.open(app.write('job.sql', JOB));
  await dropFile('dump.jsonl', dumpOf(60));
  await expect(table('orders')).toContainText('60 rows');
  await card('Window').click();
  await paste(JOB);
  await expect(toast).toContainText('has this script already');
  await paste(JOB.replace("'5' SECOND", "'9' SECOND"));
  await expect(card('Watermark')).toContainText('9s');
  await expect(table('orders')).toContainText('dump.jsonl· 60 rows');
  await button('Undo this').click();
  await expect(editor).toContainText("'5' SECOND");
  await expect(table('orders')).toContainText('dump.jsonl· 60 rows');
});

test('a condition that is typed in its form is written into the WHERE', async ({ app, page }) => {
  const { card, field, editor, detach, button, toast } = sqlScreenOf(page);
  const where = editor.locator('.cm-line', { hasText: 'WHERE' });
  await app.open(app.write('job.sql', JOB.replace('GROUP BY', 'WHERE amount > 10\nGROUP BY')));
  await card('Filter').click();
  await field('Where').fill('');
  await field('Where').pressSequentially('amount > 25 AND ');
  await expect(where).toHaveText('WHERE amount > 25');
  await expect(field('Where')).toHaveValue('amount > 25 AND ');
  await field('Where').pressSequentially("shop <> 'east' OR amount = 3");
  await expect(where).toHaveText("WHERE amount > 25 AND shop <> 'east' OR amount = 3");
  await field('Where').blur();
  await button('Undo').click();
  await expect(where).toHaveText('WHERE amount > 10');

  await field('Where').fill('amount >');
  await field('Where').blur();
  await expect(toast).toContainText('The script stays as it was.');
  await expect(where).toHaveText('WHERE amount > 10');
  await expect(detach).toHaveCount(0);
});

test('a condition is written into the WHERE however it is spelt', async ({ app, page }) => {
  const { card, field, editor, detach } = sqlScreenOf(page);
  await app.open(app.write('job.sql', JOB.replace('GROUP BY', 'WHERE amount > 10\nGROUP BY')));
  await card('Filter').click();
  for (const [typed, written] of [
    ['  amount   >  7  ', /WHERE\s+amount\s+>\s+7/],
    ["amount > 8 and shop = 'east'", /WHERE amount > 8 and shop = 'east'/i],
    ['(`amount` > 9)', /WHERE \(?`?amount`? > 9/],
  ]) {
    await field('Where').fill(typed);
    await field('Where').blur();
    await expect(editor).toContainText(written);
    await expect(detach).toHaveCount(0);
  }
});

test('a script is offered no Java export, and is told why', async ({ app, page }) => {
  const { button, scrubber } = sqlScreenOf(page);
  await app.open(app.write('job.sql', JOB));
  await scrubber.waitFor();
  await button('Export').click();
  await expect(page.getByRole('menuitem', { name: 'Flink job…' })).toBeDisabled();
  await expect(page.getByRole('menuitem', { name: 'Flink job…' })).toContainText('This job is SQL already');
  await expect(page.getByRole('menuitem', { name: 'Verify on real Flink…' })).toBeEnabled();
});

test('a delay that is dragged in the timeline is written into the script', async ({ app, page }) => {
  const { centre, drag, editor, toast } = sqlScreenOf(page);
  await app.open(app.write('job.sql', JOB));
  const grip = await centre(page.locator('.plot-grip'));
  await drag(grip, { x: grip.x, y: grip.y + 12 });
  await expect(toast).toContainText('Set the delay');
  await expect(editor).toContainText('WATERMARK FOR ts AS ts');
  await expect(editor).not.toContainText("INTERVAL '5' SECOND");
});

test('a move, a crash and another engine leave the script alone', async ({ app, page }) => {
  const { card, centre, drag, button, clipboard, scrubber, inspector, tab } = sqlScreenOf(page);
  await app.open(app.write('job.sql', JOB));
  await scrubber.waitFor();
  const from = await centre(card('Sink'));
  await drag(from, { x: from.x, y: from.y + 20 });
  await button('Crash here').click();
  await button(/^Engine/).click();
  await page.getByRole('menuitemradio', { name: 'Batch' }).click();
  await expect(button(/^Engine/)).toContainText('Batch');
  await tab('Output');
  await expect(inspector.getByRole('note')).toContainText('This says nothing of your data');
  await button('Copy SQL').click();
  await expect.poll(clipboard).toBe(JOB);
});

test('a file goes to the table that it is dropped on or named after, and else asks', async ({
  app,
  page,
}) => {
  const { dropFile, table, madeUp, button, choosePath } = sqlScreenOf(page);
  await app.open();
  await dropFile('both.sql', TWO_TABLES);
  await expect(madeUp).toContainText('orders and refunds');
  await dropFile('prod-refunds.jsonl', dumpOf(3));
  await expect(table('refunds')).toContainText('prod-refunds.jsonl');
  await expect(madeUp.first()).toContainText('in orders.');

  await dropFile('dump.jsonl', dumpOf(4));
  await page
    .getByRole('dialog', { name: 'Which table is dump.jsonl?' })
    .getByRole('button', { name: /^orders/ })
    .click();
  await expect(table('orders')).toContainText('4 rows');
  await dropFile('refunds.jsonl', dumpOf(5), table('orders'));
  await expect(table('orders')).toContainText('5 rows');
  await button('Choose a file for refunds').click();
  await choosePath(app.write('chosen.jsonl', dumpOf(6)));
  await expect(table('refunds')).toContainText('6 rows');
  await expect(madeUp).toHaveCount(0);
});

test('the start page takes a script, through the gate, and starts an empty one', async ({ app, page }) => {
  const { button, paste, card, question, command, editor, cause, expectAllInView, madeUp } =
    sqlScreenOf(page);
  await app.open();
  await button('Start page').click();
  await button('Write one').waitFor();
  await paste(TWO_TABLES);
  await card('Union').waitFor();

  await command('Start page');
  await button('Write one').click();
  await question.getByRole('button', { name: "Don't save" }).click();
  await expect(editor).toBeFocused();
  await expect(cause).toHaveCount(0);
  await paste(JOB);
  await madeUp.waitFor();
  await expectAllInView();
});

test('a saved pipeline has its secrets masked and says so, while the SQL itself keeps them', async ({
  app,
  page,
}) => {
  const { button, clipboard, toast, choosePath, editor } = sqlScreenOf(page);
  await app.open(
    app.write('job.sql', JOB.replace("'format'", "'properties.ssl.key.password' = 'hunter2',\n  'format'")),
  );
  await button('Copy SQL').click();
  await expect(toast).toContainText('with any secrets in it');
  await button('Save SQL as…').click();
  await choosePath('copy.sql');
  await expect(toast).toContainText('Saved copy.sql');
  await page.keyboard.press('ControlOrMeta+s');
  await choosePath('job.tidemark.json');
  await expect(toast).toContainText('masked in the saved file');
  expect(app.read('job.tidemark.json')).toContain('properties.ssl.key.password');
  expect(app.read('job.tidemark.json')).not.toContain('hunter2');
  expect([await clipboard(), app.read('copy.sql')]).toEqual([app.read('job.sql'), app.read('job.sql')]);
  await expect(editor).toContainText('hunter2');

  await page.reload();
  await button('Copy SQL').click();
  await expect(toast).toContainText('It has stars where its secrets were');
});

test('a drawn filter takes SQL, with completion, and loads no editor', async ({ app, page }) => {
  const { node, button, field, inspector } = sqlScreenOf(page);
  const loaded = [];
  page.on('request', (request) => loaded.push(request.url()));
  await app.open(windowed(rowsAt([1], [2], [15])));
  await node('win').click();
  await button('Filter').click();
  await inspector.getByRole('combobox').filter({ hasText: 'Flink SQL' }).selectOption('sql');
  for (const choose of [
    () => field('Where').press('Enter'),
    () => page.getByRole('option', { name: /^COALESCE/ }).click(),
  ]) {
    await field('Where').fill('');
    await field('Where').pressSequentially('coal');
    await choose();
    await expect(field('Where')).toHaveValue('COALESCE(');
  }
  await field('Where').fill('');
  await field('Where').pressSequentially('coal');
  // The field must hold the completion before the next key can come, or that key would undo it.
  const completed = await page.getByRole('option', { name: /^COALESCE/ }).evaluate(async (option) => {
    option.click();
    await Promise.resolve();
    return document.activeElement.value;
  });
  expect(completed).toBe('COALESCE(');
  await field('Where').pressSequentially('n, 0) BETWEEN 2 OR');
  await expect(inspector.locator('.form-problem mark')).toHaveText('OR');
  await field('Where').fill('COALESCE(n, 0) BETWEEN 2 AND 3');
  await expect(node('filter')).toContainText('BETWEEN');
  await expect(inspector.locator('.form-problem')).toHaveCount(0);
  expect(loaded.filter((url) => url.includes('Editor'))).toEqual([]);
});

for (const colorScheme of ['light', 'dark']) {
  test(`the panel can be read in every mode, in the ${colorScheme} theme`, async ({ app, page }) => {
    const { button, editor, card, dropFile, inspector, resize, panel } = sqlScreenOf(page);
    await page.emulateMedia({ colorScheme });
    await app.open(app.write('job.sql', SILENT_JOB));
    await card('Window').click();
    for (const mode of ['Design', 'Replay', 'Split']) {
      await button(mode).click();
      await expect(editor).toBeVisible();
      await expect.poll(() => legibilityFaults(page), mode).toEqual([]);
    }
    await dropFile('orders.jsonl', dumpOf(60));
    await inspector.locator('ins').first().waitFor();
    expect(await seriousFaults(page)).toEqual([]);

    const { width } = await panel.boundingBox();
    await resize('script', 80, 0);
    await expect.poll(async () => (await panel.boundingBox()).width).toBeCloseTo(width + 80, -1);
    await button('SQL').click();
    await expect(button('Sink')).toBeInViewport({ ratio: 1 });
  });
}
