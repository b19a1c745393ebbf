package mercer.cluster;

import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import mercer.learn.Backend;
import mercer.learn.BlockObjective;
import mercer.learn.Objective;
import mercer.linalg.Workers;
import org.apache.spark.SparkContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a long computation in a Spark application, with its progress logged and cancellable. */
public final class Supervisor implements Backend {
  private static final Logger PROGRESS = LoggerFactory.getLogger("mercer.progress");
  private static final long REPORT_NANOS = TimeUnit.SECONDS.toNanos(3);

  private final SparkContext context;
  private final Thread owner = Thread.currentThread();
  private volatile String status = "starting";
  private long lastReport = System.nanoTime();
  private final Heartbeat.Work work =
      new Heartbeat.Work() {
        @Override
        public String status() {
          return status;
        }

        @Override
        public void cancel(Throwable cause) {
          Supervisor.this.cancel(cause);
        }
      };
  private Heartbeat heartbeat;
  private boolean finished;
  private @Nullable Throwable cancellation;

  private Supervisor(SparkContext context) {
    this.context = context;
    heartbeat = Heartbeat.join(context, work);
  }

  /**
   * Runs {@code work} on this thread. Interrupting the thread, or cancelling its Spark jobs, ends
   * it with an exception.
   */
  public static <T> T run(SparkContext context, Function<Supervisor, T> work) {
    Supervisor supervisor = new Supervisor(context);
    try {
      return work.apply(supervisor);
    } finally {
      supervisor.finish();
    }
  }

  @Override
  public Workers workers() {
    return Resources.driverWorkers(context);
  }

  @Override
  public Objective spread(List<BlockObjective> blocks) {
    // Real jobs can be seen and cancelled, and need the heartbeat's slot.
    heartbeat.leave(work);
    return new SpreadObjective(context, blocks, () -> heartbeat = Heartbeat.join(context, work));
  }

  @Override
  public synchronized void report(String newStatus) {
    status = newStatus;
    long now = System.nanoTime();
    if (now - lastReport >= REPORT_NANOS) {
      lastReport = now;
      PROGRESS.info(newStatus);
    }
  }

  private synchronized void cancel(Throwable cause) {
    if (!finished) {
      cancellation = cause;
      owner.interrupt();
    }
  }

  private synchronized void finish() {
    finished = true;
    heartbeat.leave(work);
    if (cancellation != null) {
      Thread.interrupted(); // The interrupt was ours, so the caller must not see it.
      CancellationException cancelled =
          new CancellationException("The fit was cancelled: " + cancellation.getMessage());
      cancelled.initCause(cancellation);
      throw cancelled;
    }
  }
}
