// The keys of Flink SQL that the planner, the export and its check must agree on.

// Of a job, in a SET.
export const AGGREGATE_PHASES = 'table.optimizer.agg-phase-strategy';
export const IDLE_TIMEOUT = 'table.exec.source.idle-timeout';
export const MATERIALIZE = 'table.exec.sink.upsert-materialize';
export const REPEATS_CHANGES = 'table.exec.source.cdc-events-duplicate';
export const STATE_TTL = 'table.exec.state.ttl';
export const TIME_ZONE = 'table.local-time-zone';
export const WATERMARK_INTERVAL = 'pipeline.auto-watermark-interval';

/** The watermark interval of a job that sets none. */
export const USUAL_INTERVAL = 200;

// Of a table, in its WITH.
export const ALIGNMENT_GROUP = 'scan.watermark.alignment.group';
export const EMIT_STRATEGY = 'scan.watermark.emit.strategy';
export const MAX_DRIFT = 'scan.watermark.alignment.max-drift';
export const TABLE_IDLE_TIMEOUT = 'scan.watermark.idle-timeout';
