package mercer.cluster;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.VoidFunction;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one idle task running while the driver computes. Spark can only show and cancel jobs, so
 * this is what puts driver work in its UI and within reach of {@code cancelJobGroup}. Concurrent
 * fits with the same job group and tags share one heartbeat, and so one task slot.
 */
final class Heartbeat {
  /** Work shorter than this needs no job. */
  private static final long DELAY_MILLIS = 300;

  private static final long BEAT_MILLIS = 2000;

  /** Each beat is submitted this long before the last can end, so no cancellation falls between. */
  private static final long OVERLAP_MILLIS = 100;

  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  /** The running heartbeats, by their context and job properties. Also the lock of their work. */
  private static final Map<List<Object>, Heartbeat> RUNNING = new HashMap<>();

  /** Work on the driver. */
  interface Work {
    String status();

    void cancel(Throwable cause);
  }

  private final SparkContext context;
  private final List<Object> key;
  private final List<Work> works = new CopyOnWriteArrayList<>();
  private final CountDownLatch stopped = new CountDownLatch(1);

  private Heartbeat(SparkContext context, List<Object> key) {
    this.context = context;
    this.key = key;
  }

  /** Covers {@code work}, in the job group of this thread, until it {@link #leave}s. */
  static Heartbeat join(SparkContext context, Work work) {
    List<Object> key =
        Arrays.asList(context, context.getLocalProperty("spark.jobGroup.id"), context.getJobTags());
    synchronized (RUNNING) {
      Heartbeat heartbeat = RUNNING.computeIfAbsent(key, unused -> new Heartbeat(context, key));
      heartbeat.works.add(work);
      if (heartbeat.works.size() == 1) {
        // A new thread inherits this one's job group and tags.
        Thread thread = new Thread(heartbeat::run, "mercer-heartbeat");
        thread.setDaemon(true);
        thread.start();
      }
      return heartbeat;
    }
  }

  void leave(Work work) {
    synchronized (RUNNING) {
      works.remove(work);
      if (works.isEmpty()) {
        stop();
      }
    }
  }

  private void stop() {
    synchronized (RUNNING) {
      RUNNING.remove(key, this);
      stopped.countDown();
    }
  }

  private void run() {
    try {
      if (!stopped.await(DELAY_MILLIS, TimeUnit.MILLISECONDS)) {
        beat();
      }
    } catch (ExecutionException | InterruptedException | RuntimeException e) {
      stop();
      // Any other failure of an idle task is no reason to throw the driver's work away.
      Throwable cause = ExceptionUtils.getRootCause(e);
      if (context.isStopped() || String.valueOf(cause.getMessage()).contains("cancelled")) {
        works.forEach(work -> work.cancel(cause));
      }
    }
  }

  private void beat() throws ExecutionException, InterruptedException {
    JavaRDD<Integer> oneTask =
        JavaSparkContext.fromSparkContext(context).parallelize(List.of(0), 1);
    Beat beat = new Beat(context.isLocal() ? new Shared<>(context, () -> stopped) : null);
    Future<Void> previous = null;
    while (stopped.getCount() > 0) {
      works.stream()
          .findFirst()
          .ifPresent(work -> context.setJobDescription("Mercer: " + work.status()));
      long due = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(BEAT_MILLIS - OVERLAP_MILLIS);
      Future<Void> current = oneTask.foreachAsync(beat);
      if (previous != null) {
        previous.get();
      }
      previous = endsBy(current, due) ? null : current;
    }
  }

  private static boolean endsBy(Future<Void> job, long dueNanos)
      throws ExecutionException, InterruptedException {
    try {
      job.get(Math.max(0, dueNanos - System.nanoTime()), TimeUnit.NANOSECONDS);
      return true;
    } catch (TimeoutException e) {
      return false;
    }
  }

  /** In the driver's process a beat sees the work end, and gives up its slot at once. */
  private record Beat(@Nullable Shared<CountDownLatch> stopped) implements VoidFunction<Integer> {
    @Override
    public void call(Integer unused) {
      long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(BEAT_MILLIS);
      while (System.nanoTime() - end < 0
          && !TaskContext.get().isInterrupted()
          && (stopped == null || stopped.get().getCount() > 0)) {
        LockSupport.parkNanos(POLL_NANOS);
      }
    }
  }
}
