package job.support;

/** A record of a stream. Its event time is not part of its JSON. */
public interface Event extends Row {
  long eventTime();
}
