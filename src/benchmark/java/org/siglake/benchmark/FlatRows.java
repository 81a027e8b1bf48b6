package org.siglake.benchmark;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;

/** The rows of twenty services, each a little out of order. */
final class FlatRows implements RowSource {
  private static final int SHUFFLED_ROWS = 100;
  private static final int HOSTS_PER_SERVICE = 10;
  private static final int USERS = 100_000;
  private static final Skew<MessageTemplate> TEMPLATES = new Skew<>(MessageTemplate.all(), 0.8);
  private static final Skew<String> SERVICES =
      Skew.ofWords(
          1,
          "gateway web cart search catalog auth orders payments stock shipping users pricing mail"
              + " reviews media billing ads fraud reports admin");
  private static final Skew<String> REGIONS =
      Skew.ofWords(0.7, "us-east-1 eu-west-1 us-west-2 eu-north-1 ap-south-1 sa-east-1");
  private static final Skew<String> METHODS = Skew.ofWords(1.8, "GET POST PUT DELETE PATCH");

  /** No text in it needs escaping in JSON. */
  private record Row(
      long epochMillis,
      String message,
      String service,
      String host,
      String level,
      String traceId,
      String userId,
      String region,
      String method,
      int status,
      double durationMillis)
      implements LogRow {
    @Override
    public void appendMembers(StringBuilder json) {
      json.append(",\"message\":\"").append(message);
      json.append("\",\"service.name\":\"").append(service);
      json.append("\",\"host.name\":\"").append(host);
      json.append("\",\"level\":\"").append(level);
      json.append("\",\"trace_id\":\"").append(traceId);
      json.append("\",\"user_id\":\"").append(userId);
      json.append("\",\"region\":\"").append(region);
      json.append("\",\"method\":\"").append(method);
      json.append("\",\"status\":").append(status);
      json.append(",\"duration_ms\":").append(durationMillis);
    }
  }

  @Override
  public List<LogRow> fill(List<Slot> slots, SplittableRandom random) {
    List<LogRow> rows = new ArrayList<>(slots.size());
    slots.forEach(slot -> rows.add(row(slot, random)));
    Random disorder = new Random(random.nextLong());
    for (int from = 0; from < rows.size(); from += SHUFFLED_ROWS) {
      Collections.shuffle(rows.subList(from, from + SHUFFLED_ROWS), disorder);
    }
    return rows;
  }

  private static Row row(Slot slot, SplittableRandom random) {
    MessageTemplate template = slot.rare() ? MessageTemplate.RARE : TEMPLATES.pick(random);
    String service = SERVICES.pick(random);
    return new Row(
        slot.epochMillis(),
        template.fill(slot.epochMillis(), random),
        service,
        service + "-" + random.nextInt(HOSTS_PER_SERVICE),
        template.level(),
        MessageTemplate.hex(32, random),
        "u" + random.nextInt(USERS),
        REGIONS.pick(random),
        METHODS.pick(random),
        template.status(),
        Math.round(10 * StrictMath.exp(3.5 + 0.7 * random.nextGaussian())) / 10.0);
  }
}
