import { expect, test } from '@playwright/test';
import fc from 'fast-check';
import { root } from '../../scripts/built.mjs';
import { toMermaid } from '../../shared/export/mermaid';
import { awkwardLabel, SYNTAX } from '../../shared/testing/awkward-labels';

test('the real Mermaid draws any label as the text it is', async ({ page }) => {
  const names = [...new Set([...SYNTAX, ...fc.sample(awkwardLabel, { seed: 4, numRuns: 60 })])];
  // Most of these make the same id in the diagram, unless they are told apart.
  const nodes = names.map((name) => ({ id: name, type: 'sink' }));
  await page.addScriptTag({ path: `${root}node_modules/mermaid/dist/mermaid.min.js` });
  await page.evaluate(
    async (text) => (document.body.innerHTML = (await window.mermaid.render('diagram', text)).svg),
    toMermaid({ version: 1, nodes, edges: [] }),
  );
  const drawn = await page.locator('.node text').allTextContents();
  // A long label is wrapped at its spaces, and the node's type follows it.
  const squeezed = (text: string): string => text.replace(/\s|Sink.*$/g, '');
  expect(drawn.map(squeezed).sort()).toEqual(names.map(squeezed).sort());
});
