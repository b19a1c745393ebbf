package mercer.cluster;

import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs the status of long work every few seconds. Short work logs nothing. */
public final class Progress {
  public static final Logger LOG = LoggerFactory.getLogger("mercer.progress");
  private static final long REPORT_NANOS = TimeUnit.SECONDS.toNanos(3);

  private long lastReport = System.nanoTime();

  /** The status of a factorisation of which this fraction is done. */
  public static String factorising(int rows, double done) {
    return "factorising " + rows + " rows: " + (int) (100 * done) + "%";
  }

  synchronized void report(String status) {
    long now = System.nanoTime();
    if (now - lastReport >= REPORT_NANOS) {
      lastReport = now;
      LOG.info(status);
    }
  }
}
