import type { Page } from '@playwright/test';
import { expect } from './fixtures';
import { screenOf } from './screen';

/** The screen, with what a user does to its modes, its sizes and its canvas. */
export function designScreenOf(page: Page) {
  const screen = screenOf(page);
  const canvas = page.getByRole('region', { name: 'Canvas' });
  const cards = page.locator('.react-flow__node');
  return {
    ...screen,
    canvas,
    cards,
    mode: page.getByRole('group', { name: 'Mode' }).getByRole('button', { pressed: true }),
    nextStep: page.getByRole('status', { name: 'Next step' }),
    offers: page.getByRole('option').locator('.palette-title'),
    /** The canvas's pan and zoom. */
    view: () => page.locator('.react-flow__viewport').evaluate((element) => element.style.transform),
    zoom: page.locator('.canvas-bar .numeric'),
    /** Drags a wire from a port, and lets it go so many pixels away. */
    pull: async (id, port, dx, dy = 0) => {
      const from = await screen.centre(screen.node(id).locator(`[data-handleid="${port}"]`));
      await screen.drag(from, { x: from.x + dx, y: from.y + dy });
    },
    resize: async (name, dx, dy) => {
      const from = await screen.centre(page.getByRole('separator', { name: `Resize the ${name}` }));
      await screen.drag(from, { x: from.x + dx, y: from.y + dy });
    },
    expectAllInView: async () => {
      for (const card of await cards.all()) await expect(card).toBeInViewport({ ratio: 0.99 });
    },
  };
}
