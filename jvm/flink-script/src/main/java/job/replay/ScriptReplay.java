package job.replay;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import job.replay.ScriptJob.Timers;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.table.data.RowData;

/**
 * Moves the clock of a script's job. Within an instant come messages, ticks, timers and the drain.
 */
final class ScriptReplay {
  private final ScriptPlan plan;
  private final ScriptJob job;
  private final long every;

  /** By log and partition, the first tick after its last message. */
  private final Map<List<Integer>, Long> heardAt = new HashMap<>();

  /**
   * How long after that a tick may still change something: when it finds silence, and around each
   * idle timeout.
   */
  private final SortedSet<Long> echoes = new TreeSet<>(List.of(0L));

  private final Map<Subtask, Long> firedAt = new HashMap<>();
  private List<Subtask> operators;
  private long lastArrival = Long.MIN_VALUE;
  private long lastTick;
  private long percent = -1;

  ScriptReplay(ScriptPlan plan, ScriptJob job) {
    this.plan = plan;
    this.job = job;
    every = job.tickInterval();
    for (long timeout : every > 0 ? plan.idleTimeouts() : List.<Long>of()) {
      echoes.add(every);
      for (int step = 0; step <= 4; step++) {
        echoes.add(tickFrom(timeout) + step * every);
      }
    }
  }

  void run(ScriptCluster cluster) throws Exception {
    // Flink counts ticks from its start, so this puts them on multiples of their interval.
    Simulation.now = lastTick = every > 0 ? tickFrom(plan.start()) - every : plan.start();
    heard(List.of(), plan.start());
    cluster.run(job.graph(), this::drive);
  }

  private void drive(List<Subtask> started) throws Exception {
    operators = started;
    List<Feed> feeds = new ArrayList<>();
    for (Subtask subtask : operators) {
      if (subtask.reader != null && !feeds.contains(StandIns.feed(subtask.reader.log))) {
        feeds.add(StandIns.feed(subtask.reader.log));
      }
    }
    feeds.sort(Comparator.comparingInt(feed -> feed.rank));
    long end = Objects.requireNonNullElse(plan.drainAt(), Long.MAX_VALUE - 1);
    for (long next = nextInstant(feeds); next <= end; next = nextInstant(feeds)) {
      Simulation.now = Math.max(next, Simulation.now);
      // A message puts off the ticks of its partition, but one that is due now still comes.
      boolean isTick = nextTick() == Simulation.now;
      for (Feed feed : feeds) {
        while (feed.nextArrival() <= Simulation.now) {
          read(feed);
        }
      }
      if (isTick || nextTick() == Simulation.now) {
        tick();
      }
      for (Subtask subtask : operators) {
        if (subtask.fireTimers()) {
          firedAt.put(subtask, Simulation.now);
        }
      }
      report(feeds);
    }
    if (plan.drainAt() != null) {
      Simulation.now = plan.drainAt();
      for (Subtask subtask : operators) {
        if (subtask.reader != null) {
          subtask.run(subtask.reader::drain);
        }
      }
    }
  }

  @SuppressWarnings("unchecked")
  private void read(Feed feed) throws Exception {
    ScriptPlan.Message message = feed.next();
    for (Subtask subtask : operators) {
      if (subtask.reader != null
          && subtask.reader.log.equals(feed.id)
          && subtask.reader.owns(message.partition())) {
        ReaderOutput<RowData> output = (ReaderOutput<RowData>) subtask.reader.output;
        subtask.run(
            () ->
                feed.decoder
                    .rowsOf(message)
                    .forEach(
                        output.createOutputForSplit(Integer.toString(message.partition()))
                            ::collect));
      }
    }
    lastArrival = Simulation.now;
    heard(List.of(feed.rank, message.partition()), Simulation.now);
  }

  private void heard(List<Integer> partition, long time) {
    if (every > 0) {
      heardAt.put(partition, tickFrom(time));
    }
  }

  private void tick() throws Exception {
    lastTick = Simulation.now;
    for (Subtask subtask : operators) {
      if (Timers.valueOf(subtask.uid) == Timers.TICKS) {
        subtask.tick();
      }
    }
  }

  private long nextTick() {
    long next = Long.MAX_VALUE;
    for (long first : heardAt.values()) {
      SortedSet<Long> left = echoes.tailSet(lastTick + 1 - first);
      next = left.isEmpty() ? next : Math.min(next, first + left.first());
    }
    return next;
  }

  private long nextInstant(List<Feed> feeds) {
    long arrival = feeds.stream().mapToLong(Feed::nextArrival).min().orElse(Long.MAX_VALUE);
    long next = Math.min(arrival, nextTick());
    for (Subtask subtask : operators) {
      // An endless timer goes on until it has fired once after the last message.
      boolean isSpent =
          Timers.valueOf(subtask.uid) == Timers.ENDLESS
              && arrival == Long.MAX_VALUE
              && firedAt.getOrDefault(subtask, Long.MIN_VALUE) > lastArrival;
      next = isSpent ? next : Math.min(next, subtask.nextTimer());
    }
    return next;
  }

  private void report(List<Feed> feeds) {
    long done = (long) (100 * feeds.stream().mapToDouble(Feed::share).average().orElse(1));
    if (done != percent) {
      percent = done;
      System.out.println("Replayed " + done + "%");
    }
  }

  private long tickFrom(long time) {
    return -Math.floorDiv(-time, every) * every;
  }
}
