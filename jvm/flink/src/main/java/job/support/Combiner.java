package job.support;

import java.io.Serializable;

/** Makes a record out of two things. */
@FunctionalInterface
public interface Combiner<A, B, R> extends Serializable {
  R of(A a, B b);
}
