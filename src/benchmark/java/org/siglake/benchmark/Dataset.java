package org.siglake.benchmark;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;

/**
 * One day of logs, in batches that depend on nothing but the seed and the size. The batches after
 * the last go on into the following days. No two rows have the same time, so that "the newest" has
 * one right answer.
 */
record Dataset(int rows, long seed) {
  static final int BATCH_ROWS = 2_000;
  static final int MAX_ROWS = 40_000_000;
  static final Instant START = Instant.parse("2025-06-02T00:00:00Z");
  static final String RARE_WORD = "quarantined";
  static final int RARE_ROWS = 10;

  /** Raise it when the rows change, so that kept bodies and results are not reused. */
  private static final int VERSION = 1;

  private static final int SHUFFLED_ROWS = 100;
  private static final int HOSTS_PER_SERVICE = 10;
  private static final int USERS = 100_000;
  private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();
  private static final MessageTemplate RARE =
      new MessageTemplate("error", 500, "volume # " + RARE_WORD + " after a bad checksum");
  private static final Skew<MessageTemplate> TEMPLATES = new Skew<>(MessageTemplate.all(), 0.8);
  private static final Skew<String> SERVICES =
      skewed(
          1,
          "gateway web cart search catalog auth orders payments stock shipping users pricing mail"
              + " reviews media billing ads fraud reports admin");
  private static final Skew<String> REGIONS =
      skewed(0.7, "us-east-1 eu-west-1 us-west-2 eu-north-1 ap-south-1 sa-east-1");
  private static final Skew<String> METHODS = skewed(1.8, "GET POST PUT DELETE PATCH");

  String name() {
    return "v" + VERSION + "-seed" + seed + "-rows" + rows;
  }

  int batches() {
    return rows / BATCH_ROWS;
  }

  List<LogRow> batch(int number) {
    SplittableRandom random = new SplittableRandom(seed * MAX_ROWS + number).split();
    List<LogRow> batch = new ArrayList<>(BATCH_ROWS);
    for (int i = 0; i < BATCH_ROWS; i++) {
      batch.add(row((long) number * BATCH_ROWS + i, random));
    }
    Random disorder = new Random(random.nextLong());
    for (int from = 0; from < BATCH_ROWS; from += SHUFFLED_ROWS) {
      Collections.shuffle(batch.subList(from, from + SHUFFLED_ROWS), disorder);
    }
    return batch;
  }

  /** The id of one row from the middle of the day. */
  String someTraceId() {
    return batch(batches() / 2).get(0).traceId();
  }

  /** Seven characters from inside an order id, so neither a word nor the start of one. */
  String partOfAnOrderId() {
    return batch(batches() / 3).stream()
        .map(row -> row.message().split(MessageTemplate.ORDER_PREFIX))
        .filter(parts -> parts.length > 1)
        .findFirst()
        .orElseThrow()[1]
        .substring(2, 9);
  }

  private LogRow row(long position, SplittableRandom random) {
    int spacing = rows / RARE_ROWS;
    boolean rare = position < rows && position % spacing == spacing / 2;
    MessageTemplate template = rare ? RARE : TEMPLATES.pick(random);
    String service = SERVICES.pick(random);
    HexFormat hex = HexFormat.of();
    return new LogRow(
        random.nextLong(earliestMillis(position), earliestMillis(position + 1)),
        template.fill(random),
        service,
        service + "-" + random.nextInt(HOSTS_PER_SERVICE),
        template.level(),
        hex.toHexDigits(random.nextLong()) + hex.toHexDigits(random.nextLong()),
        "u" + random.nextInt(USERS),
        REGIONS.pick(random),
        METHODS.pick(random),
        template.status(),
        Math.round(10 * StrictMath.exp(3.5 + 0.7 * random.nextGaussian())) / 10.0);
  }

  /** Rows come three times as fast at noon as at midnight. */
  private long earliestMillis(long position) {
    double days = (double) position / rows;
    double warped = days + StrictMath.sin(2 * Math.PI * days) / (4 * Math.PI);
    return START.toEpochMilli() + Math.round(warped * DAY_MILLIS);
  }

  private static Skew<String> skewed(double exponent, String words) {
    return new Skew<>(List.of(words.split(" ")), exponent);
  }
}
