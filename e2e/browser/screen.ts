import type { Page } from '@playwright/test';
import { expect } from './fixtures';

/** The parts of the screen, and what a user does with them. */
export function screenOf(page: Page) {
  const node = (id) => page.locator(`.react-flow__node[data-id="${id}"]`);
  const button = (name) => page.getByRole('button', { name, exact: typeof name === 'string' });
  const centre = async (locator) => {
    await locator.waitFor();
    let box;
    // The canvas may still be fitting itself.
    await expect
      .poll(async () => JSON.stringify(box) === JSON.stringify((box = await locator.boundingBox())))
      .toBe(true);
    return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  };
  const drag = async (from, to) => {
    await page.mouse.move(from.x, from.y);
    await page.mouse.down();
    await page.mouse.move(to.x, to.y, { steps: 8 });
    await page.mouse.up();
  };
  const scrubber = page.getByRole('slider', { name: 'Frame' });
  return {
    node,
    button,
    centre,
    drag,
    scrubber,
    narration: page.getByRole('status', { name: 'Narration' }),
    inspector: page.locator('.shell-inspector'),
    wires: page.locator('.react-flow__edge'),
    tags: page.locator('.plot-tag text'),
    dot: (row) => page.locator(`.plot-dot[data-record="${row - 1}"] path`),
    tab: (name) => page.getByRole('tab', { name, exact: true }).click(),
    field: (label) => page.locator('.shell-inspector').getByLabel(label, { exact: true }),
    toast: page.locator('.toasts'),
    question: page.getByRole('dialog', { name: /^Save the changes/ }),
    fileState: page.locator('.files-state'),
    /** As when the user comes back from another program. */
    refocus: () => page.evaluate(() => dispatchEvent(new Event('focus'))),
    toEnd: () => scrubber.press('End'),
    wire: async (from, to) =>
      drag(await centre(node(from).locator('[data-handleid="out"]')), await centre(node(to))),
    command: async (title) => {
      await button(/^Commands/).click();
      await page.getByRole('option', { name: title }).first().click();
    },
    /** In the file dialog. */
    choosePath: async (path) => {
      const field = page.getByRole('dialog').last().getByRole('combobox');
      await field.fill(path);
      await field.press('Enter');
    },
    dropFile: async (name, text, onto = page.locator('body')) => {
      await scrubber.or(page.locator('.first-picture')).first().waitFor();
      const dataTransfer = await page.evaluateHandle(
        ([fileName, content]) => {
          const transfer = new DataTransfer();
          transfer.items.add(new File([content], fileName));
          return transfer;
        },
        [name, text],
      );
      await onto.dispatchEvent('drop', { dataTransfer });
    },
  };
}
