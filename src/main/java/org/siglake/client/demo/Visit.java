package org.siglake.client.demo;

import static org.siglake.client.demo.Telemetry.attribute;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.function.IntSupplier;
import org.siglake.client.demo.Telemetry.Level;

/** One request of a customer, and what each service does about it. Not thread-safe. */
final class Visit {
  private static final List<String> SEARCHES =
      List.of("kettle", "desk lamp", "wool socks", "café crème", "27\" monitor", "茶碗", "tent");
  private static final Duration POOL_TIMEOUT = Duration.ofSeconds(3);
  private static final String POOL_EMPTY =
      "Connection is not available, request timed out after 3000ms";
  private static final String STACK_TRACE =
      """
      java.sql.SQLTransientConnectionException: ledger - %s
      \tat shop.payments.Ledger.reserve(Ledger.java:88)
      \tat shop.payments.Charges.charge(Charges.java:41)
      \tat shop.payments.ChargeRoute.post(ChargeRoute.java:27)"""
          .formatted(POOL_EMPTY);

  /** Above 2^53, as ids from a generator of the Snowflake kind are. */
  private static final long FIRST_ORDER = 7_340_000_000_000_000_000L;

  private final Random random;
  private final Incident incident;
  private final Instant time;
  private final Trace trace;

  Visit(Telemetry telemetry, Random random, Incident incident, Instant time) {
    this.random = random;
    this.incident = incident;
    this.time = time;
    this.trace = new Trace(telemetry, random, time);
  }

  void run() {
    // People whose order fails try again.
    double choice = random.nextDouble() * (1 + 0.3 * incident.pressure(time));
    if (choice < 0.4) {
      serve("GET", "/products", this::showProduct);
    } else if (choice < 0.6) {
      serve("GET", "/search", this::search);
    } else if (choice < 0.8) {
      serve("POST", "/cart", this::addToCart);
    } else {
      serve("POST", "/checkout", this::checkOut);
    }
  }

  private void serve(String method, String route, IntSupplier handler) {
    trace.enter(pod("gateway", "1.27.0"), method + " " + route);
    int status = handler.getAsInt();
    long millis = trace.elapsedMillis();
    trace.log(
        status >= 500 ? Level.ERROR : Level.INFO,
        "%s %s %s in %s ms".formatted(method, route, status, millis),
        attribute("http.route", route),
        attribute("http.status_code", status),
        attribute("duration_ms", millis),
        attribute("client.address", "203.0.113." + (1 + random.nextInt(250))));
    if (status >= 500) {
      trace.fail("Upstream answered " + status);
    } else {
      trace.leave(attribute("http.status_code", status));
    }
  }

  private int showProduct() {
    String product = product();
    trace.enter(pod("catalog", "5.2.1"), "GetProduct");
    trace.call("GET product", 0.6, attribute("db.system", "redis"));
    if (random.nextDouble() < 0.2) {
      trace.call("SELECT products", 9, attribute("db.system", "postgresql"));
      trace.log(Level.INFO, "Cache miss for " + product + ", loaded from the database");
    }
    boolean known = random.nextDouble() > 0.02;
    if (!known) {
      trace.log(Level.WARN, "Product " + product + " is no longer listed");
    }
    trace.leave(attribute("product.id", product));
    return known ? 200 : 404;
  }

  private int search() {
    String text = SEARCHES.get(random.nextInt(SEARCHES.size()));
    trace.enter(pod("catalog", "5.2.1"), "SearchProducts");
    trace.work(24);
    if (random.nextDouble() < 0.015) {
      trace.log(Level.ERROR, "Ranking model did not answer in time, sorting by price instead");
    }
    trace.log(Level.INFO, "Search for '%s' found %s products".formatted(text, random.nextInt(90)));
    trace.leave();
    return 200;
  }

  private int addToCart() {
    trace.enter(pod("cart", "3.8.0"), "AddItem");
    trace.call("HSET cart", 0.8, attribute("db.system", "redis"));
    trace.log(
        Level.INFO,
        "Added %s x %s to cart %s"
            .formatted(1 + random.nextInt(3), product(), Integer.toHexString(random.nextInt())));
    trace.leave();
    return 200;
  }

  private int checkOut() {
    long order = FIRST_ORDER + random.nextLong(1L << 50);
    trace.enter(pod("checkout", "4.1.7"), "PlaceOrder");
    trace.enter(pod("cart", "3.8.0"), "GetCart");
    trace.call("HGETALL cart", 0.8, attribute("db.system", "redis"));
    trace.leave();
    trace.call("UPDATE stock", 12, attribute("db.system", "postgresql"));
    int status = charge(order);
    if (status >= 500) {
      trace.call("UPDATE stock", 12, attribute("db.system", "postgresql"));
      trace.log(
          Level.ERROR,
          "Order %s failed: payments answered %s, stock released".formatted(order, status),
          attribute("order.id", order));
      trace.fail("Payment failed");
      return 502;
    }
    trace.log(
        Level.INFO,
        "Order %s %s".formatted(order, status == 200 ? "confirmed" : "needs another card"),
        attribute("order.id", order));
    trace.leave(attribute("order.id", order));
    return status;
  }

  private int charge(long order) {
    int number = 1 + random.nextInt(Shop.PODS);
    boolean affected = incident.affects(number, time);
    trace.enter(
        new Pod("payments", number, affected ? Incident.BAD_VERSION : Incident.GOOD_VERSION),
        "Charge");
    trace.call("pool.acquire");
    if (affected && random.nextDouble() < 0.85 * incident.pressure(time)) {
      trace.pass(POOL_TIMEOUT);
      trace.fail(POOL_EMPTY);
      trace.log(
          Level.ERROR,
          "%s (pool=ledger, max=2, active=2, waiting=%s)"
              .formatted(POOL_EMPTY, 8 + random.nextInt(30)),
          attribute("order.id", order),
          attribute("exception.stacktrace", STACK_TRACE));
      trace.fail("No database connection");
      return 503;
    }
    trace.work(affected ? 700 : 0.3);
    trace.leave();
    if (affected) {
      trace.log(Level.WARN, "Slow to get a connection from pool ledger");
    }
    trace.call("POST /authorize", 140, attribute("server.address", "cards.example"));
    boolean declined = random.nextDouble() < 0.05;
    if (declined) {
      trace.log(Level.WARN, "Card declined: insufficient funds", attribute("order.id", order));
    } else {
      trace.call("INSERT ledger", 6, attribute("db.system", "postgresql"));
      trace.log(
          Level.INFO,
          "Charged %s.%s EUR".formatted(5 + random.nextInt(240), 10 + random.nextInt(90)),
          attribute("order.id", order));
    }
    trace.leave();
    return declined ? 402 : 200;
  }

  private Pod pod(String service, String version) {
    return new Pod(service, 1 + random.nextInt(Shop.PODS), version);
  }

  private String product() {
    return "SKU-" + (1000 + random.nextInt(400));
  }
}
