const START = Date.parse('2026-03-14T12:00:00Z');

/** Its four source subtasks share two partitions, so two never get a watermark, and no window fires. */
export const SILENT_JOB = `-- Revenue for each shop and minute
SET 'parallelism.default' = '4';

CREATE TABLE orders (
  shop STRING,
  amount INT,
  ts TIMESTAMP(3),
  WATERMARK FOR ts AS ts - INTERVAL '5' SECOND
) WITH (
  'connector' = 'kafka',
  'topic' = 'orders',
  'properties.bootstrap.servers' = 'broker:9092',
  'format' = 'json'
);

SELECT window_start, shop, SUM(amount) AS revenue
FROM TABLE(TUMBLE(TABLE orders, DESCRIPTOR(ts), INTERVAL '1' MINUTE))
GROUP BY window_start, window_end, shop;
`;

export const JOB = SILENT_JOB.replace("SET 'parallelism.default' = '4';\n", '');

export const TWO_TABLES = `CREATE TABLE orders (shop STRING, amount INT) WITH ('connector' = 'kafka', 'topic' = 'orders', 'format' = 'json');
CREATE TABLE refunds (shop STRING, amount INT) WITH ('connector' = 'kafka', 'topic' = 'refunds', 'format' = 'json');
SELECT shop, amount FROM orders UNION ALL SELECT shop, amount FROM refunds;
`;

/** As `kcat -J` prints a topic of two partitions: an order every five seconds. */
export function dumpOf(orders: number): string {
  return Array.from({ length: orders }, (_, index) => {
    const at = START + index * 5000;
    const ts = new Date(at).toISOString().slice(0, 19).replace('T', ' ');
    const payload = JSON.stringify({ shop: ['north', 'south', 'east'][index % 3], amount: 10 + index, ts });
    const envelope = {
      topic: 'orders',
      partition: index % 2,
      offset: index >> 1,
      tstype: 'create',
      ts: at + 300,
    };
    return `${JSON.stringify({ ...envelope, broker: 1, key: null, payload })}\n`;
  }).join('');
}
