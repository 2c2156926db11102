package job.replay;

import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.source.DataStreamScanProvider;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.LookupTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.abilities.SupportsReadingMetadata;
import org.apache.flink.table.connector.source.abilities.SupportsWatermarkPushDown;
import org.apache.flink.table.connector.source.lookup.LookupFunctionProvider;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.types.DataType;

/** Stands in for a connector that is read. Flink puts its own watermark operator after it. */
class SourceTable
    implements ScanTableSource, LookupTableSource, SupportsReadingMetadata, Cloneable {
  private final StandIns standIns;
  final DynamicTableFactory.Context table;
  private List<String> metadata = List.of();
  private DataType produced;
  WatermarkStrategy<RowData> watermarks = WatermarkStrategy.noWatermarks();

  SourceTable(StandIns standIns, DynamicTableFactory.Context table) {
    this.standIns = standIns;
    this.table = table;
    produced = table.getPhysicalRowDataType();
  }

  /** Stands in for one that, like Kafka's, runs Flink's watermark generator for each partition. */
  static final class Partitioned extends SourceTable implements SupportsWatermarkPushDown {
    Partitioned(StandIns standIns, DynamicTableFactory.Context table) {
      super(standIns, table);
    }

    /** This leaves out alignment, which Flink's coordinator times by the system clock. */
    @Override
    public void applyWatermark(WatermarkStrategy<RowData> strategy) {
      boolean hasTicks =
          !table.getConfiguration().get(PipelineOptions.AUTO_WATERMARK_INTERVAL).isZero();
      watermarks =
          WatermarkStrategy.forGenerator(
              context ->
                  hasTicks
                      ? strategy.createWatermarkGenerator(context)
                      : new AfterEachRow(strategy.createWatermarkGenerator(context)));
    }
  }

  private record AfterEachRow(WatermarkGenerator<RowData> generator)
      implements WatermarkGenerator<RowData> {
    @Override
    public void onEvent(RowData row, long time, WatermarkOutput output) {
      generator.onEvent(row, time, output);
      generator.onPeriodicEmit(output);
    }

    @Override
    public void onPeriodicEmit(WatermarkOutput output) {}
  }

  @Override
  public ChangelogMode getChangelogMode() {
    return new Decoder(standIns.logOf(table, false), table).changelogMode();
  }

  @Override
  public Map<String, DataType> listReadableMetadata() {
    return new Decoder(standIns.logOf(table, false), table).readableMetadata();
  }

  @Override
  public void applyReadableMetadata(List<String> keys, DataType type) {
    metadata = keys;
    produced = type;
  }

  @Override
  public boolean supportsMetadataProjection() {
    return false;
  }

  @Override
  public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
    ScriptPlan.Log log = standIns.logOf(table, false);
    Decoder decoder = new Decoder(log, table).open(context, metadata);
    TypeInformation<RowData> type = context.createTypeInformation(produced);
    return new DataStreamScanProvider() {
      @Override
      public DataStream<RowData> produceDataStream(
          ProviderContext provider, StreamExecutionEnvironment env) {
        LogSource<RowData> source =
            new LogSource<>(standIns.open(log, decoder).id, log.partitions(), null);
        return env.fromSource(source, watermarks, log.table(), type)
            .setParallelism(log.parallelism());
      }

      @Override
      public boolean isBounded() {
        return false;
      }
    };
  }

  @Override
  public LookupRuntimeProvider getLookupRuntimeProvider(LookupContext context) {
    ScriptPlan.Log log = standIns.logOf(table, true);
    return LookupFunctionProvider.of(
        new Lookup(
            standIns.open(log, new Decoder(log, table).open(context, metadata)).id,
            context.getKeys()));
  }

  @Override
  public DynamicTableSource copy() {
    try {
      return (DynamicTableSource) clone();
    } catch (CloneNotSupportedException impossible) {
      throw new AssertionError(impossible);
    }
  }

  @Override
  public String asSummaryString() {
    return table.getCatalogTable().getOptions().getOrDefault("connector", "table");
  }
}
