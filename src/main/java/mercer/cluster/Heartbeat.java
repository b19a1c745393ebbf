package mercer.cluster;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one idle task running while the driver computes. Spark can only show and cancel jobs, so
 * this is what puts driver work in its UI and within reach of {@code cancelJobGroup}. The jobs
 * inherit the group and tags of the thread that creates this.
 */
final class Heartbeat {
  /** Work shorter than this needs no job. */
  private static final long DELAY_MILLIS = 500;

  private static final long BEAT_NANOS = TimeUnit.SECONDS.toNanos(2);
  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  private final CountDownLatch stopped = new CountDownLatch(1);

  Heartbeat(SparkContext context, Supplier<String> status, Consumer<Exception> onCancel) {
    Thread thread = new Thread(() -> beat(context, status, onCancel), "mercer-heartbeat");
    thread.setDaemon(true);
    thread.start();
  }

  void stop() {
    stopped.countDown();
  }

  private void beat(SparkContext context, Supplier<String> status, Consumer<Exception> onCancel) {
    try {
      if (stopped.await(DELAY_MILLIS, TimeUnit.MILLISECONDS)) {
        return;
      }
      Jobs jobs = new Jobs(context, 1);
      Beat beat = new Beat(context.isLocal() ? new Shared<>(context, () -> stopped) : null);
      while (stopped.getCount() > 0) {
        context.setJobDescription("Mercer: " + status.get());
        jobs.run(beat);
      }
    } catch (Exception e) {
      // Any other failure of an idle task is no reason to throw the driver's work away.
      if (context.isStopped() || String.valueOf(e.getMessage()).contains("cancelled")) {
        onCancel.accept(e);
      }
    }
  }

  /** In the driver's process a beat sees the work end, and gives up its slot at once. */
  private record Beat(@Nullable Shared<CountDownLatch> stopped) implements Jobs.Task {
    @Override
    public double[] run(int index) {
      long start = System.nanoTime();
      while (System.nanoTime() - start < BEAT_NANOS
          && !TaskContext.get().isInterrupted()
          && (stopped == null || stopped.get().getCount() > 0)) {
        LockSupport.parkNanos(POLL_NANOS);
      }
      return new double[0];
    }
  }
}
