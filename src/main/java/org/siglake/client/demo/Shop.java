package org.siglake.client.demo;

import java.time.Duration;
import java.time.Instant;
import java.util.Random;
import java.util.SplittableRandom;
import org.siglake.client.demo.Telemetry.Level;

/**
 * A web shop of five services. What it does in a second depends on that second alone. Immutable.
 */
public final class Shop {
  static final int PODS = 3;

  private static final long SEED = 8;
  private static final double VISITS_PER_SECOND = 2.5;

  private final Instant present;
  private final Incident incident;

  /** A shop whose incident began about half an hour before {@code present}, a whole second. */
  public Shop(Instant present) {
    this.present = present;
    this.incident = Incident.before(present);
  }

  /** The visits that begin in these whole seconds, the last excluded. */
  public Telemetry between(Instant from, Instant to) {
    Telemetry telemetry = new Telemetry();
    for (Instant second = from; second.isBefore(to); second = second.plusSeconds(1)) {
      long age = Duration.between(second, present).toSeconds();
      // Random's first values are alike for seeds that are alike.
      Random random = new Random(new SplittableRandom(SEED + age).nextLong());
      double rate = VISITS_PER_SECOND * (1 + 0.15 * Math.sin(age / 700.0));
      for (double at = gap(random, rate); at < 1; at += gap(random, rate)) {
        new Visit(telemetry, random, incident, second.plusNanos((long) (at * 1e9))).run();
      }
      if (second.equals(incident.start())) {
        deploy(
            telemetry,
            second,
            Incident.BAD_VERSION,
            "Deploying",
            "db.pool.max changed from 20 to 2");
      } else if (second.equals(incident.end())) {
        deploy(
            telemetry,
            second,
            Incident.GOOD_VERSION,
            "Rolling back to",
            "db.pool.max changed from 2 to 20");
      }
    }
    return telemetry;
  }

  private void deploy(
      Telemetry telemetry, Instant time, String version, String action, String change) {
    for (int number = 1; number <= PODS; number++) {
      if (incident.affects(number, incident.start())) {
        Pod pod = new Pod("payments", number, version);
        telemetry.log(pod, time, Level.INFO, action + " payments " + version);
        telemetry.log(pod, time.plusMillis(400), Level.WARN, "Configuration loaded: " + change);
      }
    }
  }

  /** Seconds until the next visit, if visits come independently. */
  private static double gap(Random random, double rate) {
    return -Math.log(1 - random.nextDouble()) / rate;
  }
}
