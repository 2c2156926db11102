package job.support;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.util.function.SerializableFunction;

/** Several aggregates over the same rows, each with a {@link Partial} at its index. They pass over null. */
public final class Aggregates<T extends Event> implements AggregateFunction<T, Partial[], Object[]> {
  /** Flink asks for this type, but serializes none: results go straight to the window function. */
  public static final TypeInformation<Object[]> RESULTS = TypeInformation.of(Object[].class);

  /** One aggregate function. */
  public interface Fold extends Serializable {
    void add(Partial partial, Object value, long time);

    void merge(Partial partial, Partial other);

    Object result(Partial partial);
  }

  private final List<Fold> folds = new ArrayList<>();
  private final List<SerializableFunction<T, Object>> fields = new ArrayList<>();

  public Aggregates<T> with(Fold fold, SerializableFunction<T, Object> field) {
    folds.add(fold);
    fields.add(field);
    return this;
  }

  @Override
  public Partial[] createAccumulator() {
    return folds.stream().map(fold -> new Partial()).toArray(Partial[]::new);
  }

  @Override
  public Partial[] add(T row, Partial[] partials) {
    return addToFirst(partials.length, row, partials);
  }

  Partial[] addToFirst(int count, T row, Partial[] partials) {
    for (int i = 0; i < count; i++) {
      Object value = fields.get(i).apply(row);
      if (Values.plain(value) != null) {
        folds.get(i).add(partials[i], value, row.eventTime());
      }
    }
    return partials;
  }

  @Override
  public Partial[] merge(Partial[] partials, Partial[] others) {
    for (int i = 0; i < partials.length; i++) {
      folds.get(i).merge(partials[i], others[i]);
    }
    return partials;
  }

  @Override
  public Object[] getResult(Partial[] partials) {
    return IntStream.range(0, partials.length).mapToObj(i -> folds.get(i).result(partials[i])).toArray();
  }
}
