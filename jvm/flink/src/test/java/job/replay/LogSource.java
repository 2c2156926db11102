package job.replay;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import job.support.Json;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.util.function.SerializableFunction;

/** A source with a split for each partition, which reads a row when the test says so. Flink saves and restores its offset. */
final class LogSource<T> implements Source<T, LogSource.Offset, LogSource.Offset> {
  private final String log;
  private final int partitions;
  private final SerializableFunction<JsonNode, T> parser;

  LogSource(String log, int partitions, SerializableFunction<JsonNode, T> parser) {
    this.log = log;
    this.partitions = partitions;
    this.parser = parser;
  }

  /** How many rows have been read, over all partitions. It goes by the name of the first, whose subtask saves it. */
  record Offset(int rows) implements SourceSplit {
    @Override
    public String splitId() {
      return "0";
    }
  }

  static final class Reader<T> implements SourceReader<T, Offset> {
    final String log;
    volatile int offset;
    volatile ReaderOutput<T> output;
    private final LogSource<T> source;
    private final SourceReaderContext context;

    private Reader(LogSource<T> source, SourceReaderContext context) {
      this.log = source.log;
      this.source = source;
      this.context = context;
    }

    boolean owns(int partition) {
      return partition % context.currentParallelism() == context.getIndexOfSubtask();
    }

    void read(Plan.Arrival arrival) {
      output.createOutputForSplit(Integer.toString(arrival.partition())).collect(source.parser.apply(Json.parse(arrival.row())));
    }

    void drain() {
      output.emitWatermark(new Watermark(Long.MAX_VALUE));
    }

    @Override
    public void start() {
      Simulation.current().reader = this;
    }

    @Override
    public InputStatus pollNext(ReaderOutput<T> readerOutput) {
      for (int partition = 0; partition < source.partitions; partition++) {
        if (owns(partition)) {
          readerOutput.createOutputForSplit(Integer.toString(partition));
        }
      }
      output = readerOutput;
      return InputStatus.NOTHING_AVAILABLE;
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
      return output == null ? CompletableFuture.completedFuture(null) : new CompletableFuture<>();
    }

    @Override
    public List<Offset> snapshotState(long checkpoint) {
      return owns(0) ? List.of(new Offset(offset)) : List.of();
    }

    @Override
    public void addSplits(List<Offset> restored) {
      offset = restored.get(0).rows();
    }

    @Override
    public void notifyNoMoreSplits() {}

    @Override
    public void close() {}
  }

  @Override
  public Boundedness getBoundedness() {
    return Boundedness.CONTINUOUS_UNBOUNDED;
  }

  @Override
  public SourceReader<T, Offset> createReader(SourceReaderContext context) {
    return new Reader<>(this, context);
  }

  /** It has nothing to assign: each reader knows its partitions. */
  @Override
  public SplitEnumerator<Offset, Offset> createEnumerator(SplitEnumeratorContext<Offset> context) {
    return new SplitEnumerator<>() {
      @Override
      public void start() {}

      @Override
      public void handleSplitRequest(int subtask, String host) {}

      @Override
      public void addSplitsBack(List<Offset> splits, int subtask) {}

      @Override
      public void addReader(int subtask) {}

      @Override
      public Offset snapshotState(long checkpoint) {
        return new Offset(0);
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public SplitEnumerator<Offset, Offset> restoreEnumerator(SplitEnumeratorContext<Offset> context, Offset unused) {
    return createEnumerator(context);
  }

  @Override
  public SimpleVersionedSerializer<Offset> getSplitSerializer() {
    return new SimpleVersionedSerializer<>() {
      @Override
      public int getVersion() {
        return 1;
      }

      @Override
      public byte[] serialize(Offset offset) {
        return ByteBuffer.allocate(Integer.BYTES).putInt(offset.rows()).array();
      }

      @Override
      public Offset deserialize(int version, byte[] bytes) {
        return new Offset(ByteBuffer.wrap(bytes).getInt());
      }
    };
  }

  @Override
  public SimpleVersionedSerializer<Offset> getEnumeratorCheckpointSerializer() {
    return getSplitSerializer();
  }
}
