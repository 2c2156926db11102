import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { rowsAt } from '../../shared/testing/findings';
import { windowed } from '../../shared/testing/pipelines';
import { expect, test } from './fixtures';
import { screenOf } from './screen';

const pipeline = windowed(rowsAt([1], [2], [15]));
const delayIn = (text) => JSON.parse(text).nodes[1].delay;

async function setDelay(page, delay) {
  const { node, field } = screenOf(page);
  await node('wm').click();
  await field('Delay').fill(delay);
}

test('a tab outlives its server: it can download its edits, and carries on with the next', async ({
  app,
  page,
}) => {
  const { button, fileState, node, command } = screenOf(page);
  await app.open(pipeline);
  await expect(button(/No warnings/)).toBeVisible();
  const before = app.url;
  await app.crash();
  await expect(page.getByRole('alert')).toContainText('Tidemark has stopped');
  await setDelay(page, '7s');
  await expect(button(/No warnings/)).toHaveCount(0);
  await page.keyboard.press('Control+s');
  const download = page.waitForEvent('download');
  await page.getByRole('dialog').getByRole('button', { name: 'Download a copy' }).click();
  expect(delayIn(readFileSync(await (await download).path(), 'utf8'))).toBe('7s');

  await app.restart();
  expect(app.url).not.toBe(before);
  await expect(page).toHaveURL(app.url);
  // With that delay, no window fires before the input ends.
  await expect(button(/1 warning/)).toBeVisible();
  await page.keyboard.press('Control+s');
  await expect(fileState).toHaveText('Saved');
  expect(delayIn(app.read('pipeline.tidemark.json'))).toBe('7s');
  // Mermaid is loaded only now, from under the old token.
  await command('Mermaid');
  await expect(page.getByAltText('The pipeline as a flowchart')).toBeVisible();
  await page.reload();
  await expect(node('wm')).toContainText('7s delay');
});

test('a change on disk while the server was down is not saved over', async ({ app, page }) => {
  const { button, fileState } = screenOf(page);
  await app.open(pipeline);
  await setDelay(page, '7s');
  await app.crash();
  app.write('pipeline.tidemark.json', { ...pipeline, name: 'Theirs' });
  await app.restart();
  await button('Keep mine').click();
  await expect(fileState).toHaveText('Changed on disk');
  await page.keyboard.press('Control+s');
  await expect(button('Overwrite')).toBeVisible();
});

test('what another program wrote is one Undo away', async ({ app, page }) => {
  const { button, refocus, node, fileState, scrubber } = screenOf(page);
  await app.open({ ...pipeline, name: 'Mine' });
  await scrubber.waitFor();
  app.write('pipeline.tidemark.json', { version: 1, name: 'Theirs', nodes: [], edges: [] });
  await refocus();
  await expect(button('File: Theirs')).toBeVisible();
  await button('Undo this').click();
  await expect(node('wm')).toBeVisible();
  await page.keyboard.press('Control+s');
  await expect(fileState).toHaveText('Saved');
  expect(JSON.parse(app.read('pipeline.tidemark.json')).name).toBe('Mine');
});

for (const [fate, harm] of Object.entries({ Gone: rmSync, Changed: (path) => writeFileSync(path, '') })) {
  test(`a file that is ${fate.toLowerCase()} and unreadable leaves the document as its last copy`, async ({
    app,
    page,
  }) => {
    const { refocus, fileState, scrubber, command, question, button } = screenOf(page);
    await app.open(pipeline);
    await scrubber.waitFor();
    harm(join(app.folder, 'pipeline.tidemark.json'));
    await refocus();
    await expect(fileState).toHaveText(`${fate} ${fate === 'Gone' ? 'from' : 'on'} disk`);
    await expect(page).toHaveTitle(/^•/);
    await command('New pipeline');
    await question.getByRole('button', { name: 'Save', exact: true }).click();
    if (fate === 'Changed') await button('Overwrite').click();
    await expect(button('File: Untitled')).toBeVisible();
    expect(JSON.parse(app.read('pipeline.tidemark.json')).nodes).toHaveLength(5);
  });
}

test('a change on disk is noticed behind a dialog, and Enter does not take it', async ({ app, page }) => {
  const { command, refocus, button, node, field } = screenOf(page);
  await app.open(pipeline);
  await setDelay(page, '7s');
  await command('Glossary');
  await page.getByRole('dialog', { name: 'Glossary' }).waitFor();
  app.write('pipeline.tidemark.json', { ...pipeline, name: 'Theirs' });
  await refocus();
  await page.keyboard.press('Escape');
  await expect(button('Keep mine')).toBeFocused();
  await page.keyboard.press('Enter');
  await expect(node('wm')).toContainText('7s delay');
  await field('Idle after').press('Control+z');
  await expect(node('wm')).toContainText('0s delay');
});

test('a file that went unnoticed is looked for before its pipeline goes', async ({ app, page }) => {
  const { command, question, scrubber } = screenOf(page);
  await app.open(pipeline);
  await scrubber.waitFor();
  rmSync(join(app.folder, 'pipeline.tidemark.json'));
  await command('New pipeline');
  await expect(question).toContainText('has changed or is gone');
});

test('a page does not join another program on its port', async ({ app, page }) => {
  await app.open(pipeline);
  await screenOf(page).scrubber.waitFor();
  await app.crash();
  const asked = [];
  const other = createServer((request, response) => response.end(String(asked.push(request.url))));
  other.listen(Number(new URL(app.url).port), '127.0.0.1');
  await expect.poll(() => asked.length).toBeGreaterThan(1);
  other.close().closeAllConnections();
  expect(asked.filter((url) => !url.startsWith('/rejoin?'))).toEqual([]);
  await expect(page.getByRole('alert')).toContainText('Tidemark has stopped');
});

test('each of two tabs gets its own unsaved work back at a reload', async ({ app, page }) => {
  await app.open(pipeline);
  const other = await app.newTab();
  await setDelay(page, '7s');
  await setDelay(other, '8s');
  await expect(screenOf(other).node('wm')).toContainText('8s delay');
  await other.close();
  await page.reload();
  await expect(screenOf(page).node('wm')).toContainText('7s delay');
  await screenOf(page).button(/^File/).click();
  await expect(page.getByRole('menuitem', { name: /Recover pipeline/ })).toBeVisible();
});

test('a Flink project goes into an empty folder, and replaces another only when told to', async ({
  app,
  page,
}) => {
  const { command, choosePath, button, scrubber } = screenOf(page);
  const exported = async (folder) => {
    await expect(page.getByRole('dialog')).toContainText(`is in ${join(app.folder, folder)}.`);
    await page.keyboard.press('Enter');
    await command('Flink job');
  };
  mkdirSync(join(app.folder, 'empty'));
  await app.open(pipeline);
  await scrubber.waitFor();
  await command('Flink job');
  await page.getByRole('option', { name: 'empty' }).click();
  await button('Use this folder').click();
  await exported('empty');
  await button('Save').click();
  await exported('pipeline-flink');

  app.write('pipeline-flink/pom.xml', 'edited');
  await button('Save').click();
  await expect(button('Replace')).toBeVisible();
  await page.keyboard.press('Enter');
  expect(app.read('pipeline-flink/pom.xml')).toBe('edited');
  await command('Flink job');
  await choosePath(app.folder);
  await button('Replace').click();
  await expect(page.getByText('You may have written or edited pom.xml, so')).toBeVisible();
  await exported('pipeline-flink');
  expect(app.read('pipeline-flink/.tidemark-export/replaced-1/pom.xml')).toBe('edited');
  expect(app.read('pipeline-flink/pom.xml')).toContain('<project');
  expect(existsSync(join(app.folder, 'pipeline-flink/pipeline-flink'))).toBe(false);
});

test('a failed promise is reported', async ({ app, page }) => {
  const { command, choosePath, toast, tags } = screenOf(page);
  await app.open(pipeline);
  await tags.first().waitFor();
  await page.route('**/*.woff2', (route) => route.abort());
  await command('Timeline as SVG');
  await choosePath('plot');
  await expect(toast).toContainText("a fault of Tidemark's own");
  expect(app.faults.splice(0)).toHaveLength(1);
});

test('a draft, a file and lesson progress of format version 1 open whole', async ({ app, page }) => {
  const { button, node, tab, command, choosePath } = screenOf(page);
  const written = join(import.meta.dirname, 'version-1');
  cpSync(join(written, 'home'), app.home, { recursive: true });
  await app.open();
  await expect(node('watermark')).toContainText('11s delay');
  await command('Open…');
  await choosePath(join(written, 'saved.tidemark.json'));
  await button("Don't save").click();
  await expect(node('watermark')).toContainText('7s delay');
  await expect(button('File: saved')).toBeVisible();
  await button('Lessons').click();
  await button(/Watermarks/)
    .getByLabel('Solved')
    .click();
  await expect(page.getByRole('region', { name: 'Lesson' })).toContainText('2 of');
  await tab('Sandbox');
  await expect(node('watermark')).toContainText('9s delay');
});
