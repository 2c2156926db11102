import { readdirSync, readFileSync } from 'node:fs';
import { codec } from '../../shared/protocol/codec';
import { largePipeline } from '../../shared/testing/large-pipeline';
import { designScreenOf } from './design-screen';
import { expect, test } from './fixtures';
import { legibilityFaults } from './legibility';
import { screenOf } from './screen';

test.use({ viewport: { width: 1280, height: 720 }, reducedMotion: 'reduce' });

const root = new URL('../../', import.meta.url);
const namesIn = (folder) => readdirSync(new URL(folder, root));
const read = (path) => JSON.parse(readFileSync(new URL(path, root), 'utf8'));

const LONG_LABEL = 'Revenue of each merchant for the quarterly board report';

/** Three days of 60,000 rows, with sums that are not round, checkpoints, a crash and a second sink. */
const LARGE = {
  version: 1,
  run: {
    checkpointEvery: '1h',
    parallelism: 12,
    faults: [{ kind: 'crash', at: '2026-05-15T09:20:00Z', downFor: '20m' }],
  },
  nodes: [
    {
      id: 'orders',
      type: 'source',
      generate: {
        start: '2026-05-14T12:00:00Z',
        duration: '3d',
        rate: 0.23,
        keys: 120,
        skew: 1,
        partitions: 24,
        delay: { kind: 'lognormal', median: '20s', p99: '40m' },
      },
    },
    { id: 'watermark', type: 'watermark', delay: '2m' },
    { id: 'price', type: 'map', set: { price: 'value * 0.1' } },
    { id: 'by-key', type: 'keyBy', field: 'key' },
    {
      id: 'revenue',
      type: 'window',
      label: LONG_LABEL,
      window: { kind: 'tumbling', size: '6h' },
      allowedLateness: '5m',
      aggregates: [
        { fn: 'count', as: 'n' },
        { fn: 'sum', field: 'price', as: 'total' },
      ],
    },
    { id: 'ledger', type: 'sink', delivery: 'transactional' },
    { id: 'large', type: 'filter', where: 'total > 100' },
    { id: 'alerts', type: 'sink' },
  ],
  edges: [
    ['orders', 'watermark'],
    ['watermark', 'price'],
    ['price', 'by-key'],
    ['by-key', 'revenue'],
    ['revenue', 'ledger'],
    ['revenue', 'large'],
    ['large', 'alerts'],
  ].map(([from, to]) => ({ from, to })),
};

/** A table may do that as a last resort, which none of these pipelines calls for. It runs in the page. */
function tablesThatScrollSideways() {
  return [...document.querySelectorAll('[role=table]')]
    .filter((table) => table.scrollWidth > table.clientWidth)
    .map((table) => `the table ${table.ariaLabel} scrolls sideways`);
}

/** Goes through screens and reads each. It must be made before the page loads, to hear all its calls. */
function readerOf(page) {
  const screen = screenOf(page);
  const unanswered = new Set();
  let messages = 0;
  page.on('websocket', (socket) => {
    const hear = (note) => (frame) => {
      messages++;
      note(codec.deserialize(frame.payload).i);
    };
    socket.on(
      'framesent',
      hear((call) => call && unanswered.add(call)),
    );
    socket.on(
      'framereceived',
      hear((call) => unanswered.delete(call)),
    );
  });

  /** Whether the host has answered everything, and the page has drawn that and asks no more. */
  async function isAtRest() {
    const before = messages;
    const drawn = await page.evaluate(async () => {
      for (let frames = 0; frames < 2; frames++) await new Promise(requestAnimationFrame);
      // A pipeline that is refused has no run to wait for.
      return !document.querySelector('[data-stale=true]') || !!document.querySelector('.shell-obstacle');
    });
    return drawn && unanswered.size === 0 && messages === before;
  }
  const rest = () => expect.poll(isAtRest, { intervals: [0], timeout: 60_000 }).toBe(true);

  /** Each fault, with the first screen that had it. */
  const faults = new Map();
  return {
    ...screen,
    rest,
    // Without the wait for each control to stand still, which would be most of the time that a walk takes.
    press: (locator) => locator.dispatchEvent('click'),
    tab: (name) => page.getByRole('tab', { name, exact: true }).dispatchEvent('mousedown', { button: 0 }),
    look: async (where) => {
      await rest();
      const found = await legibilityFaults(page, { own: [LONG_LABEL] });
      for (const fault of [...found, ...(await page.evaluate(tablesThatScrollSideways))])
        if (!faults.has(fault)) faults.set(fault, where);
    },
    faults: () => [...faults].map(([fault, where]) => `${where}: ${fault}`),
  };
}

async function readNodes({ press, node, tab, look }, { nodes }) {
  for (const { id } of nodes) {
    await press(node(id));
    for (const [inspector, view] of [
      ['Settings', 'Timeline'],
      ['State', 'Subtasks'],
      ['Why', 'Timeline'],
    ]) {
      await tab(inspector);
      await tab(view);
      await look(`${id}, ${inspector} and ${view}`);
    }
  }
}

/** Each node in the view of the timeline that the run did not open in. */
async function readOtherView(page, { press, node, look }, { nodes }) {
  await page.keyboard.press('v');
  for (const { id } of nodes) {
    await press(node(id));
    await look(`${id}, in the other view`);
  }
  await page.keyboard.press('v');
}

async function readViews(page, { press, button, tab, look, rest }) {
  const view = (name) => page.getByRole('tabpanel', { name, exact: true });
  await tab('Output');
  await tab('Results');
  await look('Output and Results');
  for (const row of await view('Output').getByRole('row').nth(1).all()) await press(row);
  await tab('Why');
  await tab('Health');
  await look('Why of a result, and Health');
  await tab('Findings');
  await tab('Sweep');
  await rest();
  // A job with no watermark has nothing to sweep.
  for (const start of await button('Sweep').all()) await press(start);
  await look('Findings and Sweep');
  await tab('Settings');
  for (const [name, start] of [
    ['Compare', 'Compare all engines'],
    ['Reprocess', /^Kappa/],
  ]) {
    await tab(name);
    await look(name);
    await press(button(start));
    await button('Results').waitFor();
    await look(`${name}, Timelines`);
    await press(button('Results'));
    await look(`${name}, Results`);
  }
}

for (const name of namesIn('examples/').filter((each) => each.endsWith('.tidemark.json'))) {
  test(`all of ${name} can be read`, async ({ app, page }) => {
    const reader = readerOf(page);
    const pipeline = read(`examples/${name}`);
    await app.open(pipeline);
    await reader.scrubber.waitFor();
    await reader.look('the first screen');
    await readNodes(reader, pipeline);
    await readOtherView(page, reader, pipeline);
    await reader.toEnd();
    await readViews(page, reader);
    expect(reader.faults()).toEqual([]);
  });
}

test('all of a large run can be read', async ({ app, page }) => {
  test.slow();
  const reader = readerOf(page);
  const { scrubber, look, press, node, tab, button } = reader;
  await app.open(LARGE);
  await scrubber.waitFor();
  await look('the first screen');
  await readNodes(reader, LARGE);
  await readOtherView(page, reader, LARGE);

  await press(node('revenue'));
  for (const key of ['Shift+D', 'Shift+ArrowLeft', 'Shift+W', 'Shift+B', 'c']) {
    await scrubber.press(key);
    await look(`after ${key}`);
  }
  await scrubber.press('Shift+D');
  for (let turn = 1; turn <= 8; turn++) {
    for (let twice = 0; twice < 3; twice++) await press(button('Zoom the timeline in'));
    for (const view of ['Two clocks', 'Delay']) {
      await page.getByRole('radio', { name: view }).check();
      await look(`zoomed in ${turn} times, ${view}`);
    }
  }
  await press(button('Show the whole run'));
  await tab('Why');
  await page.getByRole('searchbox').fill('key-1');
  await look('a search');
  for (const name of ['State', 'Output']) {
    await tab(name);
    const table = page.getByRole('table', { name });
    await reader.rest();
    const last = table.locator(`[aria-rowindex="${await table.getAttribute('aria-rowcount')}"]`);
    await table.hover();
    await page.mouse.wheel(0, 100_000);
    await expect(last).toBeAttached();
    await look(`the end of ${name}`);
  }
  await readViews(page, reader);
  expect(reader.faults()).toEqual([]);
});

/** The least zoom of each level of card detail, where text is most crowded, and some between. */
const ZOOMS = [
  [1, 'full'],
  [0.77, 'full'],
  [0.65, 'full'],
  [0.58, 'brief'],
  [0.5, 'brief'],
  [0.42, 'brief'],
  [0.35, 'name'],
  [0.2, 'icon'],
];

const zoomOf = (page) =>
  page.locator('.react-flow__viewport').evaluate(({ style }) => new DOMMatrix(style.transform).a);

async function readZooms(page, where, look) {
  const { canvas } = designScreenOf(page);
  const pane = canvas.locator('.react-flow__pane');
  const { x, y, width, height } = await pane.boundingBox();
  for (const [zoom, detail] of ZOOMS) {
    // The wheel doubles the zoom in 500 pixels. A hair more keeps rounding from the level below.
    const deltaY = -500 * Math.log2((zoom + 0.001) / (await zoomOf(page)));
    await pane.dispatchEvent('wheel', { deltaY, clientX: x + width / 2, clientY: y + height / 2 });
    await expect.poll(() => zoomOf(page)).toBeCloseTo(zoom);
    await expect(canvas).toHaveAttribute('data-detail', detail);
    await look(`${where} at ${zoom}`);
  }
}

test('30 nodes can be read in each mode, and at each level of card detail', async ({ app, page }) => {
  test.slow();
  const { scrubber, button, look, faults } = readerOf(page);
  await app.open(largePipeline());
  await scrubber.waitFor();
  for (const mode of ['Design', 'Split', 'Replay']) {
    await button(mode).click();
    await look(mode);
  }
  // What is out of view is not read for overlaps, so the window must hold all the cards at each zoom.
  await page.setViewportSize({ width: 2400, height: 2000 });
  for (const mode of ['Split', 'Design']) {
    await button(mode).click();
    await readZooms(page, mode, look);
  }
  expect(faults()).toEqual([]);
});

test('the first cards keep their watermark and counts, at 10 pixels', async ({ app, page }) => {
  const { scrubber, node, rest } = readerOf(page);
  await app.open();
  await scrubber.waitFor();
  await rest();
  const lines = node('per-minute').locator('.node-text p');
  await expect(lines).toHaveText(
    ['per-minute', '1m tumbling · count', '12:02:21.999', '3 held · 15s lateness'],
    { useInnerText: true },
  );
  for (const line of await lines.all()) await expect(line).toBeVisible();
  const sizes = await lines.evaluateAll((all) => all.map((line) => getComputedStyle(line).fontSize));
  expect(Math.min(...sizes.map(parseFloat)) * (await zoomOf(page))).toBeGreaterThanOrEqual(10);
});

const UNFINISHED = {
  version: 1,
  nodes: [
    { id: 'orders', type: 'source', generate: {} },
    { id: 'large', type: 'filter', where: 'value > 100' },
  ],
  edges: [{ from: 'orders', to: 'large' }],
};

test('an unfinished pipeline can be read, with its next step and what a wire offers', async ({
  app,
  page,
}) => {
  const { look, faults } = readerOf(page);
  const { nextStep, pull, offers } = designScreenOf(page);
  await app.open(UNFINISHED);
  await nextStep.waitFor();
  await look('the next step');
  await pull('large', 'out', 30, 120);
  await offers.first().waitFor();
  for (const title of await offers.allTextContents()) {
    await look(`the list, at ${title}`);
    await page.keyboard.press('ArrowDown');
  }
  expect(faults()).toEqual([]);
});

test('cards that cannot run can be read at each level of detail', async ({ app, page }) => {
  await app.open({
    version: 1,
    nodes: [
      ...UNFINISHED.nodes,
      LARGE.nodes.find(({ id }) => id === 'revenue'),
      { id: 'paid', type: 'join' },
    ],
    edges: [...UNFINISHED.edges, { from: 'large', to: 'revenue' }],
  });
  await expect(screenOf(page).node('revenue')).toContainText('no field "price"');
  // Not by the reader, which waits for a run.
  await readZooms(page, 'Design', async (where) =>
    expect.soft(await legibilityFaults(page, { own: [LONG_LABEL] }), where).toEqual([]),
  );
});

test('the menus and dialogs can be read', async ({ app, page }) => {
  const { scrubber, button, command, dropFile, node, tab, look, faults } = readerOf(page);
  const lookAndClose = async (where) => {
    await look(where);
    await page.keyboard.press('Escape');
  };
  await app.open();
  await scrubber.waitFor();
  for (const name of [/^File:/, /^Engine/, /^Export/, /^Jump/, /^Speed/, /^Commands/]) {
    await button(name).click();
    await lookAndClose(`the menu ${name.source}`);
  }
  for (const title of ['Glossary', 'Choose an engine', 'Crash everywhere', 'Mermaid']) {
    await command(title);
    await lookAndClose(title);
  }
  await node('payments').click();
  await tab('Settings');
  await button(/^Edit .*rows/).click();
  await lookAndClose('the rows');
  await dropFile('rows.csv', 'ts,k\n2026-01-01T00:00:05Z,a\n2026-01-01T00:00:01Z,b\n');
  await page.getByRole('region', { name: 'First rows' }).waitFor();
  await look('the import');
  expect(faults()).toEqual([]);
});

test("a lesson's map is previewed at a size that can be read, and its charts are in view", async ({
  app,
  page,
}) => {
  const { scrubber, button, tab, look, faults } = readerOf(page);
  await app.open();
  await scrubber.waitFor();
  await button('Lessons').click();
  await button(/Backpressure and health/).click();
  for (let step = 1; step < 5; step++) {
    if (step === 3) await button('Nothing').click();
    await button('Next').click();
  }
  for (const title of ['Restart loop', 'Checkpoint duration', 'Consumer lag'])
    await expect(page.getByRole('figure').filter({ hasText: title }).last()).toBeInViewport({ ratio: 1 });

  await tab('Map');
  await button('Export as Mermaid…').click();
  const picture = page.getByRole('img', { name: 'The pipeline as a flowchart' });
  const source = decodeURIComponent(await picture.getAttribute('src'));
  const drawnWidth = Number(/viewBox="\S+ \S+ (\S+)/.exec(source)[1]);
  const fontSize = Number(/fontSize,(\d+)px/.exec(source)[1]);
  expect((fontSize * (await picture.boundingBox()).width) / drawnWidth).toBeGreaterThanOrEqual(10);
  await look('the preview');
  expect(faults()).toEqual([]);
});

test('every step and map of the lessons can be read', async ({ app, page }) => {
  test.slow();
  const { scrubber, button, press, tab, look, faults } = readerOf(page);
  await app.open();
  await scrubber.waitFor();
  await button('Start page').click();
  await look('the start page');
  await button('Open the lessons').click();
  await look('the course');
  for (const name of namesIn('lessons/').filter((each) => /^\d/.test(each))) {
    const { title, gist } = read(`lessons/${name}/lesson.json`);
    await press(page.getByRole('region', { name: 'Lesson' }).getByRole('button', { name: title }));
    for (const [index, { predict }] of gist.entries()) {
      if (index > 0) await press(button('Next'));
      if (predict) {
        await look(`${name}, the question of step ${index + 1}`);
        await press(button(predict.options[predict.answer]));
      }
      await look(`${name}, step ${index + 1}`);
    }
    for (const view of ['Map', 'Sandbox']) {
      await tab(view);
      await look(`${name}, ${view}`);
    }
    await press(button('All lessons'));
  }
  expect(faults()).toEqual([]);
});
