package job.replay;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.table.data.RowData;

/** One reading of a table's messages. A table that two jobs read has two. */
final class Feed implements AutoCloseable {
  final String id;

  /** Of two messages at one instant, that of the lower rank is read first. */
  final int rank;

  final Decoder decoder;
  private final BufferedReader lines;
  private final long size;
  private final List<RowData> rows = new ArrayList<>();
  private long taken;
  private ScriptPlan.Message next;

  Feed(String id, int rank, Path file, Decoder decoder) throws IOException {
    this.id = id;
    this.rank = rank;
    this.decoder = decoder;
    lines = Files.newBufferedReader(file);
    size = Files.size(file);
    next();
  }

  long nextArrival() {
    return next == null ? Long.MAX_VALUE : next.at();
  }

  /** Null after the last. */
  ScriptPlan.Message next() throws IOException {
    ScriptPlan.Message message = next;
    String line = lines.readLine();
    next = line == null ? null : ScriptMain.JSON.readValue(line, ScriptPlan.Message.class);
    taken += line == null ? 0 : line.length();
    return message;
  }

  /** Of a table that is looked up, whose subtasks each ask. */
  synchronized List<RowData> allRows() throws IOException {
    while (next != null) {
      rows.addAll(decoder.rowsOf(next()));
    }
    return rows;
  }

  /** About how much has been read, from 0 to 1. */
  double share() {
    return next == null ? 1 : (double) taken / size;
  }

  @Override
  public void close() throws IOException {
    lines.close();
  }
}
