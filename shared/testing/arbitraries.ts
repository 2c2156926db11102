import fc from 'fast-check';

export const SEEDED = { seed: 20260101, numRuns: 150 };

/** Rows that arrive in order and happened up to 25 s earlier, or 2 s later. Times are coarse so that they often meet. */
export const disorderedRows = fc
  .array(
    fc.record({
      wait: fc.integer({ min: 0, max: 8 }),
      delay: fc.integer({ min: -4, max: 50 }),
      k: fc.constantFrom('a', 'b', 'c'),
      p: fc.integer({ min: 0, max: 2 }),
      v: fc.integer({ min: -5, max: 20 }),
    }),
    { minLength: 1, maxLength: 40, size: 'max' },
  )
  .map((drawn) => {
    let at = 10_000;
    return drawn.map(({ wait, delay, ...fields }) => {
      at += wait * 500;
      return { ts: at - delay * 500, at, ...fields };
    });
  });

const seconds = (min, max) => fc.integer({ min, max }).map((value) => value * 1000);

export const tumbling = fc.record({
  kind: fc.constant('tumbling'),
  size: seconds(1, 15),
  offset: seconds(0, 3),
});
export const hopping = fc
  .tuple(seconds(1, 6), seconds(0, 10))
  .map(([slide, more]) => ({ kind: 'hopping', size: slide + more, slide }));
export const session = fc.record({ kind: fc.constant('session'), gap: seconds(1, 8) });

export const boundedWatermark = fc.record(
  {
    delay: seconds(0, 10),
    emitEvery: fc.constantFrom(200, 1000),
    perPartition: fc.boolean(),
    idleAfter: seconds(1, 5),
  },
  { requiredKeys: ['delay'] },
);

export const firing = fc.record(
  {
    allowedLateness: seconds(0, 12),
    early: fc.oneof(
      fc.record({ count: fc.integer({ min: 1, max: 3 }) }),
      fc.record({ after: seconds(1, 4) }),
    ),
  },
  { requiredKeys: [] },
);
