-- Card fraud
-- For Flink 2.2. Exported by Tidemark.

SET 'pipeline.name' = 'Card fraud';
SET 'parallelism.default' = '1';
SET 'execution.checkpointing.interval' = '30 s';
SET 'table.local-time-zone' = 'UTC';

CREATE TABLE payments (
  ts TIMESTAMP_LTZ(3),
  `at` STRING,
  `partition` BIGINT,
  card STRING,
  amount BIGINT,
  -- A delay of 5s, and the millisecond that the DataStream API adds.
  WATERMARK FOR ts AS ts - INTERVAL '5.001' SECOND
) WITH (
  'connector' = 'kafka',
  'topic' = 'payments',
  'properties.bootstrap.servers' = 'localhost:9092',
  'properties.group.id' = 'card-fraud',
  'properties.isolation.level' = 'read_committed',
  'scan.startup.mode' = 'earliest-offset',
  'format' = 'json',
  'json.timestamp-format.standard' = 'ISO-8601'
);

CREATE TABLE alerts (
  card STRING,
  windowStart TIMESTAMP(3),
  windowEnd TIMESTAMP(3),
  n BIGINT
) WITH (
  'connector' = 'kafka',
  'topic' = 'alerts',
  'properties.bootstrap.servers' = 'localhost:9092',
  'format' = 'json',
  'json.timestamp-format.standard' = 'ISO-8601',
  'sink.delivery-guarantee' = 'exactly-once',
  'sink.transactional-id-prefix' = 'card-fraud.alerts.9aa69ff3',
  'properties.transaction.timeout.ms' = '900000'
);

CREATE VIEW `per-minute` AS
SELECT card, window_start AS windowStart, window_end AS windowEnd, COUNT(*) AS n
FROM TABLE(TUMBLE(TABLE payments, DESCRIPTOR(ts), INTERVAL '1' MINUTE))
GROUP BY card, window_start, window_end;

CREATE VIEW `three-or-more` AS
SELECT *
FROM `per-minute`
WHERE n >= 3;

INSERT INTO alerts
SELECT card, windowStart, windowEnd, n
FROM `three-or-more`;
