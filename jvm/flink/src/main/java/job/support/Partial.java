package job.support;

import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;

/** The running state of one aggregate. It is a POJO, so that Flink needs no Kryo for it. */
public final class Partial {
  public static final TypeInformation<Partial[]> ARRAY = Types.OBJECT_ARRAY(Types.POJO(Partial.class));

  /** {@code KEY} carries a field of the key into the pane. */
  public enum Kind {
    KEY, COUNT, SUM, AVG, MIN, MAX, FIRST, LAST, COUNT_DISTINCT
  }

  public Kind kind;
  public long count;
  public double sum;
  /** The sum's digits while it is too long for a double, else null. */
  public String longSum;
  /** The best value so far, with the event time of its row. */
  public Json best;
  public long bestTime;
  public Set<String> distinct;

  public Partial() {}

  Partial(Kind kind) {
    this.kind = kind;
    this.distinct = kind == Kind.COUNT_DISTINCT ? new HashSet<>() : null;
  }

  /** Passes over null. */
  void add(Object value, long time) {
    if (Values.plain(value) == null || kind == Kind.KEY && best != null) {
      return;
    }
    count++;
    switch (kind) {
      case SUM, AVG -> addToSum(value);
      case COUNT_DISTINCT -> distinct.add(Json.identity(value));
      case MIN, MAX ->
          offer(Values.isLong(value) ? value : Objects.requireNonNullElse(Values.numeric(value), value), time);
      case KEY, FIRST, LAST -> offer(value, time);
      case COUNT -> {}
    }
  }

  void merge(Partial other) {
    count += other.count;
    addToSum(other.total());
    if (distinct != null) {
      distinct.addAll(other.distinct);
    }
    if (other.best != null) {
      offer(other.best, other.bestTime);
    }
  }

  public Object result() {
    return switch (kind) {
      case COUNT -> count;
      case SUM -> total();
      case AVG -> count == 0 ? null : mean();
      case COUNT_DISTINCT -> distinct.size();
      default -> best;
    };
  }

  private Object total() {
    return longSum == null ? (Object) sum : longSum;
  }

  /** The mean of ordinary numbers is one too, however large their total. */
  private Object mean() {
    double near = sum / count;
    return longSum == null || Math.abs(near) < 0x1p53 ? (Object) near : Expressions.divide(longSum, count);
  }

  /** Exact with a long number, and for whole numbers that add up to one. */
  private void addToSum(Object value) {
    double number = Values.asDouble(value);
    boolean outgrows = Values.isWhole(sum) && Values.isWhole(number) && !Values.isWhole(sum + number);
    if (longSum == null && !outgrows && !Values.isLong(value)) {
      sum += number;
      return;
    }
    Object total = Values.ofExact(Values.exact(total()).add(Values.exact(value)));
    longSum = total instanceof String digits ? digits : null;
    sum = Values.asDouble(total);
  }

  /** Rows are offered in order of arrival, which settles a tie in event time. */
  private void offer(Object value, long time) {
    boolean wins =
        best == null
            || switch (kind) {
              case MIN -> Values.compare(value, best) < 0;
              case MAX -> Values.compare(value, best) > 0;
              case FIRST -> time < bestTime;
              case LAST -> time >= bestTime;
              default -> false;
            };
    if (wins) {
      best = Values.asJson(value);
      bestTime = time;
    }
  }
}
