import fc from 'fast-check';

/** Text that means something to Mermaid, Markdown or HTML, and text in other scripts. */
export const SYNTAX = [
  ...`" ' \` [ ] ( ) { } | ; # & \\ \\n --> --- === %% @{ :::c #35; &lt; **a** _a_ ~~a~~ $$x$$`.split(' '),
  ...'end subgraph fa:fa-car www.a.example a@b.example <b> <br> 支付 دفع 💳 ﬂ°°35¶ß'.split(' '),
  ...'direction TB|style a fill:#f00;|click a href|accTitle: x|1. a|- a|# a|<img src=x onerror=f()>'.split(
    '|',
  ),
  '%%{init: {"theme": "dark"}}%%',
];

const piece = fc.oneof(
  fc.constantFrom(' ', ...SYNTAX),
  fc.string({ unit: 'grapheme', minLength: 1, maxLength: 3 }),
);

export const awkwardLabel = fc.array(piece, { minLength: 1, maxLength: 4 }).map((pieces) => pieces.join(''));
