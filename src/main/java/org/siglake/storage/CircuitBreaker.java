package org.siglake.storage;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.net.UnknownHostException;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Whether Postgres or S3 answers. While it is known not to, calls are refused at once, where each
 * would have waited for its own timeout. Only a failed probe makes that known, so one call's bad
 * luck turns no other away. Thread-safe.
 */
public final class CircuitBreaker {
  private static final Logger LOG = LoggerFactory.getLogger(CircuitBreaker.class);

  private final String name;
  private final Probe probe;
  private volatile boolean suspected;
  private volatile @Nullable String problem;

  /** A cheap call that goes through even while the others are refused. */
  public interface Probe {
    void run() throws IOException, SQLException;
  }

  public CircuitBreaker(String name, Probe probe) {
    this.name = name;
    this.probe = probe;
  }

  String name() {
    return name;
  }

  boolean isUp() {
    return problem == null;
  }

  public void refuseIfDown() {
    String known = problem;
    if (known != null) {
      throw unavailable(known, null);
    }
  }

  /** Takes note of a call that failed, and returns what to tell its caller. */
  public SiglakeException failed(Throwable failure) {
    suspected = true;
    return unavailable(reason(failure), failure);
  }

  /** Probes now, and throws if there is no answer. */
  public void require() {
    refuseIfDown();
    try {
      probe.run();
    } catch (IOException | SQLException | RuntimeException e) {
      throw failed(e);
    }
  }

  void probeIfInDoubt() {
    if (suspected || !isUp()) {
      probe();
    }
  }

  /** For one thread. */
  void probe() {
    suspected = false;
    try {
      probe.run();
      if (!isUp()) {
        LOG.info("The {} answers again.", name);
      }
      problem = null;
    } catch (IOException | SQLException | RuntimeException e) {
      if (isUp()) {
        LOG.error("The {} does not answer: {}", name, reason(e));
      }
      problem = reason(e);
    }
  }

  private SiglakeException unavailable(String reason, @Nullable Throwable cause) {
    return ErrorCode.UNAVAILABLE.error(cause, "The %s does not answer: %s", name, reason);
  }

  private static String reason(Throwable failure) {
    Throwable root = Throwables.getRootCause(failure);
    return root instanceof UnknownHostException || root.getMessage() == null
        ? root.toString()
        : root.getMessage();
  }
}
