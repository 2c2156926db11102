import { expect, test } from '@playwright/test';
import { legibilityFaults } from './legibility';

const LONG = 'A name that its owner made very long';
const at = (left, top, html, style = '') =>
  `<div style="position: absolute; left: ${left}px; top: ${top}px; ${style}">${html}</div>`;
const narrow = (text, style = '', title = '') =>
  `<div title="${title}" style="width: 60px; overflow: hidden; white-space: nowrap; ${style}">${text}</div>`;
const dotted = (text, title = '') => narrow(text, 'text-overflow: ellipsis', title);
const svg = (content) => `<svg width="200" height="100">${content}</svg>`;
const label = (x, text, more = '') => `<text x="${x}" y="50" ${more}>${text}</text>`;
const DOT = '<circle cx="30" cy="45" r="5" />';
const CLIP = '<clipPath id="c"><rect width="40" height="100" /></clipPath>';
const DIALOG = 'position: fixed; width: 200px; height: 60px';

/** A dot beside the text at 10,10, whose `::before` reaches over that text. */
const handle = (style) =>
  `<style>i::before { content: ''; position: absolute; inset: -60px; ${style} }</style>` +
  '<i style="position: absolute; left: 90px; top: 15px; padding: 4px; background: red"></i>';

const FAULTY = [
  [at(10, 10, 'first') + at(20, 14, 'second'), '"first" overlaps "second"'],
  [svg(label(20, '12:00') + label(40, '12:01')), '"12:00" overlaps "12:01"'],
  [svg(label(60, '12:00', 'text-anchor="end"') + label(61, '12:01')), '"12:00" overlaps "12:01"'],
  [svg(label(20, 'drawn')) + at(30, 42, 'written'), '"drawn" overlaps "written"'],
  [at(10, 10, 'behind') + at(10, 10, 'clear', DIALOG), '"behind" overlaps "clear"'],
  [dotted('May 15 12:00:00', 'May 15 12:00:00'), '"May 15 12:00:00" is cut by an ellipsis'],
  [dotted(LONG), `"${LONG}" is cut by an ellipsis`],
  [dotted(`${LONG}: 10`, `${LONG}: 10`), `"${LONG}: 10" is cut by an ellipsis`],
  [svg(label(20, 'Partition …')), '"Partition …" is cut by an ellipsis'],
  ['<p>May 15 1…</p>', '"May 15 1…" is cut by an ellipsis'],
  [narrow('1,000,000,000'), '"1,000,000,000" is cut by the overflow of div'],
  [narrow('one<br>two', 'height: 20px'), '"two" is cut by the overflow of div'],
  [narrow('1,000,000,000', 'overflow: hidden auto'), '"1,000,000,000" is cut by the overflow of div'],
  [svg(`${CLIP}<g clip-path="url(#c)">${label(20, '12:00')}</g>`), '"12:00" is cut by a clip path'],
  [svg(label(180, '12:00')), '"12:00" is cut by the edge of its SVG'],
  [at(-10, 10, 'outside'), '"outside" is cut by the edge of the window'],
  ['<select style="width: 60px"><option>Exactly once</select>', '"Exactly once" is cut by its field'],
  ['<input style="width: 40px" placeholder="Find a row">', '"Find a row" is cut by its field'],
  [svg(label(20, 'tag') + DOT), '"tag" is covered by circle'],
  [svg(`${label(20, 'tag')}<path d="M0 45H99" stroke="red" />`), '"tag" is covered by path'],
  [at(10, 10, 'under') + at(10, 10, '', 'padding: 12px; background: red'), '"under" is covered by div'],
  [at(10, 10, 'under') + handle('background: red'), '"under" is covered by i'],
  ['<p>sum 0.30000000000000004</p>', '"sum 0.30000000000000004" has float noise'],
  [svg(label(0, '1,204.6999999999998')), '"1,204.6999999999998" has float noise'],
];

const READABLE = [
  '<p style="line-height: 1">one <b>two</b>three<br>four</p><button>Open…</button>',
  '<p>0.3, 61,837.63, 0.00000012 and id 1234567890123456789</p>',
  dotted(LONG, LONG),
  at(10, 10, 'beside') + handle(''),
  svg(label(20, `Key A name t…<title>${LONG}</title>`)),
  at(10, 10, 'behind') + at(10, 10, 'dialog', `${DIALOG}; background: white`),
  `${narrow('one<br>two<br>1,000,000,000', 'height: 26px; overflow: auto')}<div>next</div>`,
  at(10, 10, 'shown') + at(10, 10, 'measured', 'visibility: hidden'),
  at(-999, 10, '<span aria-hidden="true">measured</span>'),
  narrow('for screen readers', 'width: 1px; height: 1px'),
  narrow(at(100, 100, 'escapes')),
  svg(DOT + label(20, 'tag')),
  svg(`${label(20, 'tag')}<rect width="99" height="99" opacity="0.1" />`),
  svg(`${label(20, 'tag')}<path d="M0 0H99V99" fill="none" stroke="red" />`),
  svg(`${CLIP}<g clip-path="url(#c)">${label(100, 'panned away')}</g>`),
  svg(label(20, 'along the diagonal', 'transform="rotate(-15 60 70)"') + '<text x="90" y="60">beside</text>'),
];

test('each kind of fault is found, with its text and place', async ({ page }) => {
  for (const [html, fault] of FAULTY) {
    await page.setContent(html);
    const found = await legibilityFaults(page, { own: [LONG] });
    expect
      .soft(
        found.map((line) => line.replace(/, at -?\d+,\d+$/, '')),
        html,
      )
      .toEqual([fault]);
  }
});

test('what can be read is no fault', async ({ page }) => {
  for (const html of READABLE) {
    await page.setContent(html);
    expect.soft(await legibilityFaults(page, { own: [LONG] }), html).toEqual([]);
  }
});

test('only the root is read', async ({ page }) => {
  const noisy = (name) => `<p class="${name}">0.30000000000000004</p>`;
  await page.setContent(`${noisy('a')}<main aria-label="Sums">${noisy('c')}</main>`);
  expect(await legibilityFaults(page, { root: page.getByRole('main') })).toEqual([
    expect.stringMatching(/ in Sums in p\.c$/),
  ]);
});
