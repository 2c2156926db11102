/**
 * What a connector is to a job that reads it. A `log` has partitions that never end, and makes a watermark for each.
 * For the others, Flink makes one after the source.
 */
export const CONNECTOR_KINDS: Readonly<Record<string, 'log' | 'plain' | 'generator' | 'sink'>> = {
  kafka: 'log',
  'upsert-kafka': 'log',
  'mysql-cdc': 'plain',
  'postgres-cdc': 'plain',
  'sqlserver-cdc': 'plain',
  'oracle-cdc': 'plain',
  'db2-cdc': 'plain',
  filesystem: 'plain',
  jdbc: 'plain',
  socket: 'plain',
  datagen: 'generator',
  faker: 'generator',
  print: 'sink',
  blackhole: 'sink',
};

/** One that is not known is taken for a log. */
export const isLogConnector = (name: string): boolean =>
  !Object.hasOwn(CONNECTOR_KINDS, name) || CONNECTOR_KINDS[name] === 'log';
