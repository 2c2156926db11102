package job.replay;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;

/**
 * Moves the simulated clock from one instant at which something can happen to the next. Within an
 * instant come rows, watermark ticks, timers, a checkpoint and the drain, each carried through the
 * whole job before the next.
 */
final class Replay {
  private final Plan plan;
  private final Map<Plan.Log, List<Plan.Arrival>> logs = new LinkedHashMap<>();
  /** By uid, the ticks to come that may change a watermark. The others are skipped. */
  private final Map<String, TreeSet<Long>> ticks = new HashMap<>();
  private long percent = -1;

  Replay(Plan plan) throws IOException {
    this.plan = plan;
    for (Plan.Log log : plan.logs()) {
      logs.put(log, log.arrivals());
    }
  }

  /** Gives each write to a sink, those that a crash repeated too. */
  List<JsonNode> run() throws Exception {
    Simulation.now = Math.min(plan.start(), plan.outages().isEmpty() ? Long.MAX_VALUE : plan.outages().get(0).from());
    Simulation.WRITES.clear();
    try (LocalCluster cluster = build()) {
      cluster.start();
      try {
        for (Plan.Outage outage : plan.outages()) {
          runUntilCrash(outage.from(), cluster);
          Simulation.now = outage.to();
          cluster.crashAndRestart();
          skipWhatCannotBeReread();
        }
        runToEnd();
      } catch (Exception error) {
        throw new IllegalStateException("The job failed.", Objects.requireNonNullElse(cluster.failure(), error));
      }
    }
    return List.copyOf(Simulation.WRITES);
  }

  private LocalCluster build() throws Exception {
    try {
      return new LocalCluster(plan);
    } catch (RuntimeException error) {
      throw new IllegalStateException("The job could not be built.", error);
    }
  }

  /** Only the last checkpoint before a crash is ever restored, so only that one is taken. */
  private void runUntilCrash(long crash, LocalCluster cluster) throws Exception {
    long begun = begin();
    if (plan.checkpointEvery() != null) {
      long barrier = ceil(crash, plan.checkpointEvery()) - plan.checkpointEvery();
      if (barrier >= begun) {
        runThrough(barrier);
        cluster.checkpoint();
      }
    }
    runThrough(crash - 1);
  }

  private void runToEnd() throws Exception {
    begin();
    runThrough(Objects.requireNonNullElse(plan.drainAt(), Long.MAX_VALUE - 1));
    if (plan.drainAt() == null) {
      return;
    }
    Simulation.now = plan.drainAt();
    for (Subtask subtask : Simulation.SUBTASKS) {
      if (subtask.reader != null) {
        subtask.run(subtask.reader::drain);
      }
    }
  }

  /** Gives the time from which the attempt has ticks and checkpoints. */
  private long begin() {
    long begun = Math.max(Simulation.now, plan.start());
    plan.tickers().keySet().forEach(uid -> ticks.put(uid, new TreeSet<>()));
    planTicks(begun);
    return begun;
  }

  private void runThrough(long end) throws Exception {
    for (long next = nextInstant(); Math.max(next, Simulation.now) <= end; next = nextInstant()) {
      Simulation.now = Math.max(next, Simulation.now);
      readRows();
      for (Subtask subtask : Simulation.SUBTASKS) {
        if (ticks.containsKey(subtask.uid) && ticks.get(subtask.uid).contains(Simulation.now)) {
          subtask.tick();
          planTicksAfter(subtask);
        }
      }
      ticks.values().forEach(due -> due.remove(Simulation.now));
      for (Subtask subtask : Simulation.SUBTASKS) {
        if (subtask.fireTimers()) {
          planTicksAfter(subtask);
        }
      }
    }
  }

  private long nextInstant() {
    long next = Long.MAX_VALUE;
    for (Plan.Log log : logs.keySet()) {
      next = Math.min(next, nextArrival(log));
    }
    for (TreeSet<Long> due : ticks.values()) {
      next = due.isEmpty() ? next : Math.min(next, due.first());
    }
    for (Subtask subtask : Simulation.SUBTASKS) {
      next = Math.min(next, subtask.nextTimer());
    }
    return next;
  }

  /** By arrival, then in the order of the logs. */
  private void readRows() throws Exception {
    while (true) {
      Plan.Log log = Collections.min(logs.keySet(), Comparator.comparingLong(this::nextArrival));
      if (nextArrival(log) > Simulation.now) {
        return;
      }
      Plan.Arrival arrival = logs.get(log).get(offsetIn(log));
      for (Subtask subtask : readersOf(log)) {
        subtask.reader.offset++;
        if (subtask.reader.owns(arrival.partition())) {
          subtask.run(() -> subtask.reader.read(arrival));
        }
      }
      planTicks(Simulation.now);
      report();
    }
  }

  private void planTicks(long time) {
    plan.tickers().keySet().forEach(uid -> planTicks(uid, time));
  }

  /** A watermark or a timer may have sent panes to an operator further down that makes watermarks. */
  private void planTicksAfter(Subtask cause) {
    for (Subtask subtask : Simulation.SUBTASKS) {
      if (subtask.order > cause.order && subtask.reader == null && ticks.containsKey(subtask.uid)) {
        planTicks(subtask.uid, ticks.containsKey(cause.uid) ? Simulation.now : Simulation.now + 1);
      }
    }
  }

  /** The tick after a row, the first that finds silence, and those around the end of the idle timeout. */
  private void planTicks(String uid, long time) {
    Plan.Ticker ticker = plan.tickers().get(uid);
    long every = ticker.every();
    long first = ceil(time, every);
    ticks.get(uid).add(first);
    for (int step = 0; ticker.idleAfter() != null && step < 4; step++) {
      ticks.get(uid).addAll(List.of(first + every, ceil(first + ticker.idleAfter(), every) + step * every));
    }
  }

  private void skipWhatCannotBeReread() {
    logs.forEach(
        (log, arrivals) -> {
          int missed = (int) arrivals.stream().filter(arrival -> arrival.at() < Simulation.now).count();
          if (!log.replayable()) {
            readersOf(log).forEach(subtask -> subtask.reader.offset = missed);
          }
        });
  }

  private long nextArrival(Plan.Log log) {
    int offset = offsetIn(log);
    return offset < logs.get(log).size() ? logs.get(log).get(offset).at() : Long.MAX_VALUE;
  }

  private int offsetIn(Plan.Log log) {
    return readersOf(log).get(0).reader.offset;
  }

  /** A log is read once for each watermark strategy on it, each time by all of the source's subtasks. */
  private static List<Subtask> readersOf(Plan.Log log) {
    return Simulation.SUBTASKS.stream().filter(each -> each.reader != null && each.reader.log.equals(log.name())).toList();
  }

  private void report() {
    long read = logs.keySet().stream().mapToLong(this::offsetIn).sum();
    long done = 100 * read / logs.values().stream().mapToLong(List::size).sum();
    if (done != percent) {
      percent = done;
      System.out.println("Replayed " + done + "%");
    }
  }

  private static long ceil(long time, long step) {
    return -Math.floorDiv(-time, step) * step;
  }
}
