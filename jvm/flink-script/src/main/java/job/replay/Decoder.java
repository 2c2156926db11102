package job.replay;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DelegatingConfiguration;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.format.DecodingFormat;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DeserializationFormatFactory;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.types.RowKind;

/**
 * Makes a table's rows from a message: with Flink's own format where it has text, and else from the
 * columns that it gives.
 */
final class Decoder {
  /** Reads a key or a value, whose fields belong at these places of the row. */
  private record Part(DeserializationSchema<RowData> format, List<Integer> places) {
    List<RowData> read(String text) throws IOException {
      List<RowData> rows = new ArrayList<>();
      format.deserialize(text.getBytes(StandardCharsets.UTF_8), new ListCollector<>(rows));
      return rows;
    }

    void copy(RowData from, GenericRowData to) {
      for (int field = 0; field < places.size(); field++) {
        to.setField(places.get(field), ((GenericRowData) from).getField(field));
      }
    }
  }

  private final ScriptPlan.Log log;
  private final DynamicTableFactory.Context table;
  private final Map<String, String> options;
  private final DecodingFormat<DeserializationSchema<RowData>> format;

  /** By its key, the name of each METADATA column. */
  private final Map<String, String> metadataColumns = new HashMap<>();

  private final Map<String, DataType> metadata = new LinkedHashMap<>();
  private final List<String> names = new ArrayList<>();
  private final List<DataType> types = new ArrayList<>();
  private Part value;
  private Part key;

  Decoder(ScriptPlan.Log log, DynamicTableFactory.Context table) {
    this.log = log;
    this.table = table;
    options = table.getCatalogTable().getOptions();
    format =
        log.format() == null
            ? null
            : formatOf(options.containsKey("value.format") ? "value." : "", log.format());
    for (Column column : table.getCatalogTable().getResolvedSchema().getColumns()) {
      if (column instanceof Column.MetadataColumn own) {
        String name = own.getMetadataKey().orElse(own.getName());
        DataType usual = name.equals("timestamp") ? DataTypes.TIMESTAMP_LTZ(3) : own.getDataType();
        metadataColumns.put(name, own.getName());
        metadata.put(
            name,
            inFormat(name) == null ? usual : format.listReadableMetadata().get(inFormat(name)));
      }
    }
  }

  Map<String, DataType> readableMetadata() {
    return metadata;
  }

  ChangelogMode changelogMode() {
    if (log.changelog() == null) {
      return ChangelogMode.insertOnly();
    }
    return log.changelog().equals("upsert") ? ChangelogMode.upsert() : ChangelogMode.all();
  }

  /** Readies it for rows of the table's physical columns, followed by this METADATA. */
  Decoder open(DynamicTableSource.Context context, List<String> metadataKeys) {
    names.addAll(DataType.getFieldNames(table.getPhysicalRowDataType()));
    types.addAll(DataType.getFieldDataTypes(table.getPhysicalRowDataType()));
    List<String> inValue =
        names.stream()
            .filter(name -> log.valueHasKey() || !log.keyColumns().contains(name))
            .toList();
    metadataKeys.forEach(name -> names.add(metadataColumns.get(name)));
    metadataKeys.forEach(name -> types.add(metadata.get(name)));
    if (format != null) {
      List<String> own = metadataKeys.stream().filter(name -> inFormat(name) != null).toList();
      if (!own.isEmpty()) {
        format.applyReadableMetadata(own.stream().map(this::inFormat).toList());
      }
      value = part(format, context, inValue, "");
      own.forEach(name -> value.places.add(names.indexOf(metadataColumns.get(name))));
    }
    if (log.readsKey()) {
      key =
          part(
              formatOf("key.", "json"),
              context,
              log.keyColumns(),
              options.getOrDefault("key.fields-prefix", ""));
    }
    return this;
  }

  List<RowData> rowsOf(ScriptPlan.Message message) throws IOException {
    if (message.value() == null) {
      return List.of(around(message, RowKind.fromByteValue(message.change())));
    }
    List<RowData> rows = new ArrayList<>();
    for (RowData read : value.read(message.value())) {
      GenericRowData row =
          around(
              message, "upsert".equals(log.changelog()) ? RowKind.UPDATE_AFTER : read.getRowKind());
      value.copy(read, row);
      rows.add(row);
    }
    return rows;
  }

  LogicalType typeAt(int place) {
    return types.get(place).getLogicalType();
  }

  /** A row with all that is not in the message's value. */
  private GenericRowData around(ScriptPlan.Message message, RowKind kind) throws IOException {
    GenericRowData row = new GenericRowData(kind, names.size());
    for (int place = 0; message.columns() != null && place < names.size(); place++) {
      JsonNode given = message.columns().get(names.get(place));
      row.setField(place, given == null ? null : SqlValues.fromJson(given, typeAt(place)));
    }
    for (RowData read : message.key() == null ? List.<RowData>of() : key.read(message.key())) {
      key.copy(read, row);
    }
    return row;
  }

  private Part part(
      DecodingFormat<DeserializationSchema<RowData>> decoding,
      DynamicTableSource.Context context,
      List<String> columns,
      String prefix) {
    DataType type =
        DataTypes.ROW(
            columns.stream()
                .map(
                    name ->
                        DataTypes.FIELD(
                            name.substring(prefix.length()), types.get(names.indexOf(name))))
                .toList());
    DeserializationSchema<RowData> schema = decoding.createRuntimeDecoder(context, type.notNull());
    try {
      schema.open(null);
    } catch (Exception error) {
      throw new IllegalStateException(error);
    }
    return new Part(schema, new ArrayList<>(columns.stream().map(names::indexOf).toList()));
  }

  private DecodingFormat<DeserializationSchema<RowData>> formatOf(String part, String name) {
    return FactoryUtil.discoverFactory(
            table.getClassLoader(), DeserializationFormatFactory.class, name)
        .createDecodingFormat(
            table, new DelegatingConfiguration(Configuration.fromMap(options), part + name + "."));
  }

  /** The format's own name for a METADATA key, if it has that. */
  private String inFormat(String name) {
    String own = name.replaceFirst("^value\\.", "");
    return format != null && format.listReadableMetadata().containsKey(own) ? own : null;
  }
}
