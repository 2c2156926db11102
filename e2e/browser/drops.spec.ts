import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { rowsAt } from '../../shared/testing/findings';
import { windowed } from '../../shared/testing/pipelines';
import { expect, test } from './fixtures';
import { screenOf } from './screen';
import { dumpOf, JOB } from './sql-jobs';

test.use({ viewport: { width: 1280, height: 720 } });

const LARGE = dumpOf(25_000);

/** Opens a SQL job. All but the start of dump.jsonl is held back until the test lets it go. */
async function openJob(app, page) {
  const [held, abandoned] = [[], []];
  await page.route(/\/upload\?name=dump\.jsonl&part=whole/, (route) => void held.push(route));
  page.on('requestfailed', (request) => abandoned.push(request.url()));
  await app.open(app.write('job.sql', JOB));
  const screen = screenOf(page);
  await screen.scrubber.waitFor();
  const tables = page.getByRole('region', { name: 'Tables' });
  const dropHeld = async () => {
    const before = held.length;
    await screen.dropFile('dump.jsonl', LARGE);
    await expect.poll(() => held.length).toBe(before + 1);
    await expect(tables).toContainText('Reading dump.jsonl…');
  };
  const verdict = page.getByTitle('Findings', { exact: true });
  return { ...screen, held, abandoned, tables, dropHeld, verdict };
}

for (const [size, orders] of Object.entries({ small: 60, large: 24_000 }))
  test(`a ${size} file takes the place of a drop that is still arriving`, async ({ app, page }) => {
    const { dropHeld, dropFile, tables, abandoned, button } = await openJob(app, page);
    await dropHeld();
    await dropFile('later.jsonl', dumpOf(orders));
    await expect(tables).toContainText(`later.jsonl· ${orders.toLocaleString('en')} rows`);
    expect(abandoned).toEqual([expect.stringContaining('dump.jsonl')]);
    await button('Undo').click();
    await expect(tables).toContainText('Made-up rows');
  });

test('a drop that is still arriving shows through an edit, and then lands', async ({ app, page }) => {
  const { dropHeld, held, tables, field } = await openJob(app, page);
  await dropHeld();
  await expect(page.locator('body')).not.toContainText(/made-up rows|Drop a dump/i);
  await field('Engine').selectOption('spark');
  await expect(page.locator('.first-picture')).toHaveCount(0);
  await expect(page.locator('header .progress')).toContainText('Reading dump.jsonl…');
  await expect(page.locator('body')).not.toContainText(/made-up rows|Drop a dump/i);
  await held[0].continue();
  await expect(tables).toContainText('dump.jsonl· 25,000 rows');
  await expect(page.locator('header')).toContainText('Spark');
});

test('Undo and Cancel take back a drop that is still arriving, and no edit before it', async ({
  app,
  page,
}) => {
  const { dropHeld, abandoned, tables, field, button, verdict } = await openJob(app, page);
  await field('At the end').selectOption('hold');
  for (const [index, name] of ['Undo', 'Cancel', 'Cancel reading dump.jsonl'].entries()) {
    await dropHeld();
    await button(name).click();
    await expect.poll(() => abandoned.length).toBe(index + 1);
    await expect(tables).toContainText('Made-up rows');
    await expect(verdict).toContainText('Made-up rows');
    await expect(page.locator('.first-picture')).toHaveCount(0);
    await expect(field('At the end')).toHaveValue('hold');
  }
});

test('a refusal goes with the next drop, and a replay of the rows before says so', async ({ app, page }) => {
  const { dropFile, toast, tables } = await openJob(app, page);
  const note = page.locator('.shell-centre').getByRole('status', { name: 'Out of date' });
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(Object.defineProperty(new File([''], 'huge.jsonl'), 'size', { value: 2 ** 30 }));
    return transfer;
  });
  await page.locator('body').dispatchEvent('drop', { dataTransfer });
  await expect(toast).toContainText('256 MB at most');
  await dropFile('wrong.jsonl', '{"shop":"north","amount":1,"ts":"noon"}\n');
  await expect(note).toContainText('an earlier run, on made-up rows.');
  await expect(toast).not.toContainText('256 MB');
  await dropFile('right.jsonl', dumpOf(60));
  await expect(tables).toContainText('60 rows');
  await expect(note).toHaveCount(0);
});

test("replacing the rows keeps the job's key, where a new pipeline would take another", async ({
  app,
  page,
}) => {
  const { dropFile, button, toast, scrubber } = screenOf(page);
  const rows = Array.from(
    { length: 60 },
    (_, index) => `${1767225600000 + index * 1000},k${index},u${index % 3}\n`,
  );
  await app.open(windowed(rowsAt([1], [12])));
  await scrubber.waitFor();
  await dropFile('other.csv', `ts,k,user\n${rows.join('')}`);
  await expect(page.getByRole('dialog').getByLabel('Key', { exact: true })).toHaveValue('user');
  await expect(page.getByRole('dialog')).toContainText('it keeps its own Key (k).');
  await button('Replace the rows of “in”').click();
  await expect(toast).toContainText('in now reads other.csv.');
});

test('a reload keeps a script on screen, and earlier unsaved work in the File menu', async ({
  app,
  page,
}) => {
  const { field, button, scrubber } = await openJob(app, page);
  await field('At the end').selectOption('hold');
  await expect
    .poll(
      () =>
        existsSync(join(app.home, 'drafts')) &&
        readdirSync(join(app.home, 'drafts')).some((name) => name.endsWith('.json')),
    )
    .toBe(true);
  await app.open(app.write('other.sql', JOB));
  await scrubber.waitFor();
  await page.reload();
  await button('File: other').click();
  await expect(page.getByRole('menuitem', { name: /Recover job/ })).toBeVisible();
});

test("beside the SQL, a narrow window has room for every view's tab and for a sweep's values", async ({
  app,
  page,
}) => {
  const { tab, drag, centre } = await openJob(app, page);
  await tab('Sweep');
  const handle = await centre(page.getByRole('separator', { name: 'Resize the script' }));
  for (const wider of [0, 124, 400]) {
    await drag(await centre(page.getByRole('separator', { name: 'Resize the script' })), {
      ...handle,
      x: handle.x + wider,
    });
    const [panel, last, values] = await Promise.all(
      [
        page.locator('.shell-centre'),
        page.getByRole('tab', { name: 'Reprocess' }),
        page.getByLabel('Values of setting 1'),
      ].map((each) => each.boundingBox()),
    );
    expect(last.x + last.width).toBeLessThanOrEqual(panel.x + panel.width);
    expect(values.width).toBeGreaterThan(150);
  }
});
