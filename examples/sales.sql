-- Sales per shop and minute. orders.jsonl is a made-up dump of its topic, as "kcat -J" writes one.
CREATE TABLE orders (
  shop STRING,
  amount DECIMAL(10, 2),
  ts TIMESTAMP(3),
  WATERMARK FOR ts AS ts - INTERVAL '5' SECOND
) WITH (
  'connector' = 'kafka',
  'topic' = 'orders',
  'format' = 'json'
);

CREATE TABLE sales (
  shop STRING,
  closes TIMESTAMP(3),
  total DECIMAL(12, 2)
) WITH ('connector' = 'print');

INSERT INTO sales
SELECT shop, window_end, SUM(amount)
FROM TUMBLE(TABLE orders, DESCRIPTOR(ts), INTERVAL '1' MINUTE)
GROUP BY shop, window_start, window_end;
