package job.replay;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.LookupFunction;
import org.apache.flink.table.types.logical.LogicalType;

/** A table that is looked up has all its rows from the start. */
public final class Lookup extends LookupFunction {
  private final String feed;
  private final int[][] keys;
  private transient Map<List<Object>, List<RowData>> rows;

  Lookup(String feed, int[][] keys) {
    this.feed = feed;
    this.keys = keys;
  }

  @Override
  public void open(FunctionContext context) throws IOException {
    rows = new HashMap<>();
    for (RowData row : StandIns.feed(feed).allRows()) {
      rows.computeIfAbsent(keyOf(row, part -> keys[part][0]), key -> new ArrayList<>()).add(row);
    }
  }

  @Override
  public Collection<RowData> lookup(RowData key) {
    return rows.getOrDefault(keyOf(key, part -> part), List.of());
  }

  private List<Object> keyOf(RowData row, IntUnaryOperator placeOf) {
    List<Object> key = new ArrayList<>();
    for (int part = 0; part < keys.length; part++) {
      LogicalType type = StandIns.feed(feed).decoder.typeAt(keys[part][0]);
      key.add(
          SqlValues.toJson(
              RowData.createFieldGetter(type, placeOf.applyAsInt(part)).getFieldOrNull(row), type));
    }
    return key;
  }
}
