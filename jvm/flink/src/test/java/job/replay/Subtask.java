package job.replay;

import java.lang.reflect.Field;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Delayed;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.api.common.operators.ProcessingTimeService.ProcessingTimeCallback;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.runtime.io.StreamInputProcessor;
import org.apache.flink.streaming.runtime.tasks.ProcessingTimeService;
import org.apache.flink.streaming.runtime.tasks.StreamTask;
import org.apache.flink.util.clock.Clock;
import org.apache.flink.util.function.ThrowingRunnable;

/** One running operator, as the test drives it. It is that operator's processing time too. */
final class Subtask implements ProcessingTimeService {
  final String uid;
  /** Its place in the flow. */
  final int order;
  /** Its place among its operator's subtasks. */
  final int index;
  final Thread thread = Thread.currentThread();
  /** Set for a source. */
  volatile LogSource.Reader<?> reader;

  private final StreamTask<?, ?> task;
  private final MailboxExecutor mailbox;
  private final boolean ticks;
  private final List<Timer> timers = new CopyOnWriteArrayList<>();
  private volatile ProcessingTimeCallback tick;

  /** If it {@code ticks}, its timers are those for periodic watermarks. */
  Subtask(String uid, boolean ticks, StreamOperatorParameters<?> parameters) {
    this.uid = uid;
    this.ticks = ticks;
    this.order = parameters.getStreamConfig().getVertexID();
    this.task = parameters.getContainingTask();
    this.index = task.getIndexInSubtaskGroup();
    this.mailbox = parameters.getMailboxExecutor();
  }

  /** Runs something in the task's own thread, and waits for all that follows from it. */
  void run(ThrowingRunnable<Exception> action) throws Exception {
    ask(
        () -> {
          action.run();
          return null;
        });
    Simulation.settle();
  }

  void crash() {
    mailbox.execute(
        () -> {
          throw new IllegalStateException("A planned crash");
        },
        "crash");
  }

  /** Flink has no public way to ask whether a task has input left. */
  void awaitIdle() throws Exception {
    Field input = StreamTask.class.getDeclaredField("inputProcessor");
    input.setAccessible(true);
    while (reader == null && ask(() -> ((StreamInputProcessor) input.get(task)).getAvailableFuture().isDone())) {
      Thread.onSpinWait();
    }
  }

  void tick() throws Exception {
    run(() -> tick.onProcessingTime(Simulation.now));
  }

  long nextTimer() {
    return timers.stream().mapToLong(Timer::due).min().orElse(Long.MAX_VALUE);
  }

  /** Gives whether any was due. */
  boolean fireTimers() throws Exception {
    boolean due = nextTimer() <= Simulation.now;
    while (nextTimer() <= Simulation.now) {
      Timer first = Collections.min(timers);
      timers.remove(first);
      run(() -> first.callback.onProcessingTime(first.due));
    }
    return due;
  }

  @Override
  public long getCurrentProcessingTime() {
    return Simulation.now;
  }

  @Override
  public Clock getClock() {
    return new Clock() {
      @Override
      public long absoluteTimeMillis() {
        return Simulation.now;
      }

      @Override
      public long relativeTimeMillis() {
        return Simulation.now;
      }

      /** Never 0, which Flink's idleness timer takes for "not started". */
      @Override
      public long relativeTimeNanos() {
        return Simulation.now * 1_000_000 + 1;
      }
    };
  }

  @Override
  public ScheduledFuture<?> registerTimer(long due, ProcessingTimeCallback callback) {
    Timer timer = new Timer(due, callback);
    if (ticks) {
      tick = callback;
    } else {
      timers.add(timer);
    }
    return timer;
  }

  @Override
  public ScheduledFuture<?> scheduleAtFixedRate(ProcessingTimeCallback callback, long delay, long period) {
    return scheduleWithFixedDelay(callback, delay, period);
  }

  @Override
  public ScheduledFuture<?> scheduleWithFixedDelay(ProcessingTimeCallback callback, long delay, long period) {
    tick = callback;
    return new Timer(Long.MAX_VALUE, callback);
  }

  @Override
  public CompletableFuture<Void> quiesce() {
    return CompletableFuture.completedFuture(null);
  }

  private <T> T ask(Callable<T> question) throws Exception {
    return mailbox.submit(question, "replay").get(1, TimeUnit.MINUTES);
  }

  private final class Timer extends CompletableFuture<Void> implements ScheduledFuture<Void> {
    private final long due;
    private final ProcessingTimeCallback callback;

    Timer(long due, ProcessingTimeCallback callback) {
      this.due = due;
      this.callback = callback;
    }

    long due() {
      return due;
    }

    @Override
    public boolean cancel(boolean interrupt) {
      return timers.remove(this);
    }

    @Override
    public long getDelay(TimeUnit unit) {
      return unit.convert(due - Simulation.now, TimeUnit.MILLISECONDS);
    }

    @Override
    public int compareTo(Delayed other) {
      return Long.compare(due, ((Timer) other).due);
    }
  }
}
