import { defaultTimeoutNote } from '../../engine/kafka-streams/guarantee';
import type { Detector } from '../../explanation/finding';

/** A commit interval that this run takes, and that the library would refuse as it comes. */
export const defaultTimeout: Detector = ({ graph }) => {
  const message = graph.run.engine === 'kafka-streams' && defaultTimeoutNote(graph);
  return message ? [{ code: 'default-timeout', severity: 'notice', message }] : [];
};
