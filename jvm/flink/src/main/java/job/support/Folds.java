package job.support;

import java.io.Serializable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import job.support.Aggregates.Fold;
import org.apache.flink.util.function.SerializableFunction;

/** The aggregate functions. */
public final class Folds {
  private Folds() {}

  /** Carries a field of the key into the pane. */
  public static Fold key() {
    return best(value -> value, (value, time, partial) -> false);
  }

  public static Fold count() {
    return new Fold() {
      @Override
      public void add(Partial partial, Object value, long time) {
        partial.count++;
      }

      @Override
      public void merge(Partial partial, Partial other) {
        partial.count += other.count;
      }

      @Override
      public Object result(Partial partial) {
        return partial.count;
      }
    };
  }

  public static Fold countDistinct() {
    return new Fold() {
      @Override
      public void add(Partial partial, Object value, long time) {
        seenBy(partial).add(Json.identity(value));
      }

      @Override
      public void merge(Partial partial, Partial other) {
        seenBy(partial).addAll(seenBy(other));
      }

      @Override
      public Object result(Partial partial) {
        return seenBy(partial).size();
      }
    };
  }

  public static Fold sum() {
    return summing(Folds::total);
  }

  public static Fold avg() {
    return summing(partial -> partial.count == 0 ? null : mean(partial));
  }

  public static Fold min() {
    return best(Folds::unquoted, (value, time, partial) -> Values.compare(value, partial.best) < 0);
  }

  public static Fold max() {
    return best(Folds::unquoted, (value, time, partial) -> Values.compare(value, partial.best) > 0);
  }

  public static Fold first() {
    return best(value -> value, (value, time, partial) -> time < partial.bestTime);
  }

  /** Rows come in order of arrival, which settles a tie in event time. */
  public static Fold last() {
    return best(value -> value, (value, time, partial) -> time >= partial.bestTime);
  }

  private static Set<String> seenBy(Partial partial) {
    if (partial.distinct == null) {
      partial.distinct = new HashSet<>();
    }
    return partial.distinct;
  }

  /** It passes over a value that is no number, which would otherwise fail the job at every restart. */
  private static Fold summing(SerializableFunction<Partial, Object> result) {
    return new Fold() {
      @Override
      public void add(Partial partial, Object value, long time) {
        Double number = Values.numeric(value);
        if (number != null && Double.isFinite(number)) {
          partial.count++;
          addToSum(partial, value);
        }
      }

      @Override
      public void merge(Partial partial, Partial other) {
        partial.count += other.count;
        addToSum(partial, total(other));
      }

      @Override
      public Object result(Partial partial) {
        return Double.isFinite(partial.sum) ? result.apply(partial) : null;
      }
    };
  }

  /** Exact with a long number, and for whole numbers that add up to one. */
  private static void addToSum(Partial partial, Object value) {
    double number = Values.numeric(value);
    double near = partial.sum + number;
    boolean outgrows = Values.isWhole(partial.sum) && Values.isWhole(number) && !Values.isWhole(near);
    boolean isExact = Double.isFinite(near) && (partial.longSum != null || outgrows || Values.isLong(value));
    Object total = isExact ? Values.ofExact(Values.exact(total(partial)).add(Values.exact(value))) : null;
    partial.longSum = total instanceof String digits ? digits : null;
    partial.sum = total == null ? near : Values.asDouble(total);
  }

  private static Object total(Partial partial) {
    return partial.longSum == null ? (Object) partial.sum : partial.longSum;
  }

  /** The mean of ordinary numbers is one too, however large their total. */
  private static Object mean(Partial partial) {
    double near = partial.sum / partial.count;
    return partial.longSum == null || Math.abs(near) < 0x1p53
        ? (Object) near
        : Values.ofExact(new BigDecimal(partial.longSum).divide(BigDecimal.valueOf(partial.count), 60, RoundingMode.HALF_UP));
  }

  private static Object unquoted(Object value) {
    return Values.isLong(value) ? value : Objects.requireNonNullElse(Values.numeric(value), value);
  }

  private interface Contest extends Serializable {
    boolean wins(Object value, long time, Partial holder);
  }

  /** Keeps one of the values. */
  private static Fold best(SerializableFunction<Object, Object> read, Contest contest) {
    return new Fold() {
      @Override
      public void add(Partial partial, Object value, long time) {
        Object candidate = read.apply(value);
        if (partial.best == null || contest.wins(candidate, time, partial)) {
          partial.best = Values.asJson(candidate);
          partial.bestTime = time;
        }
      }

      @Override
      public void merge(Partial partial, Partial other) {
        if (other.best != null) {
          add(partial, other.best, other.bestTime);
        }
      }

      @Override
      public Object result(Partial partial) {
        return partial.best;
      }
    };
  }
}
