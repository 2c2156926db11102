// Drives the app in Chromium, and times each act from its event until what it asked for is drawn.

import { mkdtempSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { chromium } from '@playwright/test';
import { startServer } from '../scripts/built.mjs';
import { launchOptions } from '../scripts/chromium.mjs';
import { ensureChromium } from '../scripts/setup.mjs';
import { median } from './measure.mjs';

const [ROUNDS, TURNS] = [5, 8];

/** Runs in the page, before the app. A run at rest sends nothing unasked, so each message answers one call. */
function instrument() {
  const calls = { open: 0, seen: 0 };
  globalThis.WebSocket = class extends WebSocket {
    constructor(...args) {
      super(...args);
      this.addEventListener('message', () => {
        calls.open = Math.max(0, calls.open - 1);
        calls.seen++;
        calls.onAnswer?.();
      });
    }

    send(message) {
      calls.open++;
      calls.seen++;
      super.send(message);
    }
  };
  const plot = () => document.querySelector('svg.plot');
  const key = (name) =>
    document.body.dispatchEvent(new KeyboardEvent('keydown', { key: name, bubbles: true }));
  const acts = {
    step: () => key('ArrowLeft'),
    switch: () => key('v'),
    pan: (turn) => acts.drag(turn % 2 ? -30 : 30),
    drag(pixels) {
      const { left, top } = plot().getBoundingClientRect();
      const mouse = (type, x) =>
        new MouseEvent(type, { view: window, bubbles: true, clientX: left + x, clientY: top + 40 });
      plot().dispatchEvent(mouse('mousedown', 200));
      for (const type of ['mousemove', 'mouseup']) dispatchEvent(mouse(type, 200 + pixels));
    },
  };
  // After a frame in which nothing changed, Chromium rests for 16 ms whatever its flags, which would hide the work.
  const pixel = document.createElement('i');
  pixel.style.cssText = 'position: fixed; top: 0; width: 1px; height: 1px';
  addEventListener('load', () => document.body.append(pixel));
  function nextFrame() {
    pixel.style.background = pixel.style.background === 'red' ? 'blue' : 'red';
    return new Promise(requestAnimationFrame);
  }
  globalThis.timed = async (act, turn) => {
    const shown = () => document.querySelector('[aria-label=Frame]').value + plot().innerHTML;
    const [before, started] = [shown(), performance.now()];
    acts[act](turn);
    // The second frame begins only once the first has been painted.
    for (let seen = -1; calls.open > 0 || seen !== calls.seen;) {
      while (calls.open > 0) await new Promise((resolve) => (calls.onAnswer = resolve));
      seen = calls.seen;
      for (let frames = 0; frames < 2; frames++) await nextFrame();
    }
    const taken = performance.now() - started;
    if (shown() === before) throw new Error(`A ${act} changed nothing.`);
    return taken;
  };
}

async function open(browser, pipeline) {
  const server = await startServer(['serve', pipeline], {
    home: mkdtempSync(join(dirname(pipeline), 'home-')),
  });
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  page.setDefaultTimeout(600_000);
  await page.addInitScript(instrument);
  await page.goto(server.url);
  await page.locator('svg.plot[data-drawn]').waitFor();
  // The findings are the last thing that a run asks for.
  await page.getByRole('button', { name: /warning/ }).waitFor();
  // Half of the run is in view, so that there is somewhere to pan to.
  await page.getByRole('button', { name: 'Zoom the timeline in' }).click();
  return { server, page };
}

/** For each act, its median time in milliseconds on each of the pipelines. They take turns. */
export async function onScreen(pipelines) {
  await ensureChromium();
  const { args, ...options } = launchOptions();
  // At 60 frames a second, the wait for the next would hide the work.
  const browser = await chromium.launch({ ...options, args: [...args, '--disable-frame-rate-limit'] });
  const apps = [];
  try {
    for (const pipeline of pipelines) apps.push(await open(browser, pipeline));
    const times = {};
    for (const [name, act, view, aside] of [
      ['pan, Two clocks', 'pan', 'Two clocks'],
      ['step, Two clocks', 'step', 'Two clocks'],
      ['pan, Delay', 'pan', 'Delay'],
      ['step, Delay', 'step', 'Delay'],
      ['switch of view', 'switch', 'Delay'],
      ['pan, off the diagonal', 'pan', 'Two clocks', 700],
    ]) {
      const taken = apps.map(() => []);
      for (const { page } of apps) {
        await page.getByRole('radio', { name: view }).check();
        if (aside) await page.evaluate((pixels) => globalThis.timed('drag', pixels), aside);
      }
      for (let round = 0; round < ROUNDS; round++)
        for (const [index, { page }] of apps.entries())
          for (let turn = 0; turn < TURNS; turn++)
            taken[index].push(
              await page.evaluate(([what, when]) => globalThis.timed(what, when), [act, turn]),
            );
      times[name] = taken.map(median);
    }
    return times;
  } finally {
    await browser.close();
    for (const { server } of apps) await server.stop();
  }
}
