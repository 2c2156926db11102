package job.support;

import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.util.function.SerializableFunction;

/** Several aggregates over the same rows, each with a {@link Partial} at its index. */
public final class Aggregates<T extends Event> implements AggregateFunction<T, Partial[], Partial[]> {
  private final List<Partial.Kind> kinds = new ArrayList<>();
  private final List<SerializableFunction<T, Object>> fields = new ArrayList<>();

  public Aggregates<T> with(Partial.Kind kind, SerializableFunction<T, Object> field) {
    kinds.add(kind);
    fields.add(field);
    return this;
  }

  public Aggregates<T> withCount() {
    return with(Partial.Kind.COUNT, row -> true);
  }

  @Override
  public Partial[] createAccumulator() {
    return kinds.stream().map(Partial::new).toArray(Partial[]::new);
  }

  @Override
  public Partial[] add(T row, Partial[] partials) {
    for (int i = 0; i < partials.length; i++) {
      partials[i].add(fields.get(i).apply(row), row.eventTime());
    }
    return partials;
  }

  /** Takes only the key from a row. */
  void addKey(T row, Partial[] partials) {
    for (int i = 0; i < partials.length; i++) {
      if (kinds.get(i) == Partial.Kind.KEY) {
        partials[i].add(fields.get(i).apply(row), row.eventTime());
      }
    }
  }

  @Override
  public Partial[] merge(Partial[] partials, Partial[] others) {
    for (int i = 0; i < partials.length; i++) {
      partials[i].merge(others[i]);
    }
    return partials;
  }

  @Override
  public Partial[] getResult(Partial[] partials) {
    return partials;
  }
}
