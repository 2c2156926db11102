/** Thirty nodes on three sources, with a join, an enrichment, a late output and five sinks. It has no positions. */
export function largePipeline() {
  const nodes = [];
  const edges = [];
  /** Wires the nodes one after another, the first to `feeders`. */
  const branch = (feeders, ...steps) => {
    edges.push(...feeders.map((feeder) => ({ ...feeder, to: steps[0].id })));
    edges.push(...steps.slice(1).map(({ id }, index) => ({ from: steps[index].id, to: id })));
    nodes.push(...steps);
  };
  const source = (id, seed) => [
    { id, type: 'source', generate: { seed } },
    { id: `${id}-time`, type: 'watermark', delay: '1s' },
  ];
  const keyBy = (id) => ({ id, type: 'keyBy', field: 'key' });
  const filter = (id, where) => ({ id, type: 'filter', where });
  const map = (id) => ({ id, type: 'map', set: { region: '"eu"' } });
  const counting = (id, size) => ({
    id,
    type: 'window',
    window: { kind: 'tumbling', size },
    aggregates: [{ fn: 'count', as: 'n' }],
  });
  const sink = (id) => ({ id, type: 'sink' });
  const sides = (left, right) => [
    { from: left, input: 'left' },
    { from: right, input: 'right' },
  ];

  branch(
    [],
    ...source('orders', 1),
    filter('valid-orders', 'value > 0'),
    map('normalise'),
    keyBy('by-order'),
  );
  branch([], ...source('payments', 2), filter('settled', 'value > 0'), keyBy('by-payment'));
  branch([{ from: 'by-payment' }], { id: 'no-retries', type: 'dedupe', ttl: '1s' });
  branch([], ...source('customers', 3), map('profile'), keyBy('by-customer'));
  branch(sides('by-order', 'no-retries'), { id: 'paid-orders', type: 'join', lower: 0, upper: '5s' });
  branch(
    [{ from: 'paid-orders' }],
    { id: 'flatten', type: 'map', set: { key: 'left.key' } },
    keyBy('by-buyer'),
  );
  branch(sides('by-buyer', 'by-customer'), { id: 'with-customer', type: 'enrich' });
  branch([{ from: 'with-customer' }], counting('per-minute', '1m'), map('format'), sink('dashboard'));
  branch([{ from: 'per-minute' }], filter('suspicious', 'n > 1000'), sink('alerts'));
  branch([{ from: 'per-minute', output: 'late' }], sink('late-orders'));
  branch([{ from: 'with-customer' }], map('anonymise'), sink('warehouse'));
  branch(
    [{ from: 'by-customer' }],
    counting('sign-ups', '10s'),
    filter('busy', 'n > 1'),
    map('label'),
    sink('growth'),
  );
  return { version: 1, name: 'Order analytics', nodes, edges };
}
