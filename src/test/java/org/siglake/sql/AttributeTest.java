package org.siglake.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.siglake.testing.ReferenceAttributes;
import org.siglake.testing.Seeds;
import org.siglake.testing.TestServer;

/** The fast path of {@code attr_get}, against the plain one. */
@ExtendWith(SampleServer.class)
class AttributeTest {
  private static final List<String> KEYS =
      List.of("a", "b", "a.b", "b.a", "a.b.a", "ab", "\\u0061");
  private static final List<String> SCALARS =
      List.of(
          "0",
          "-0",
          "7",
          "1.5",
          "1.50",
          "0.1234567890123456789",
          "1e2",
          "1E+2",
          "1e999",
          "-0.0",
          "18446744073709551616",
          "true",
          "null",
          "\"1.50\"",
          "\"\"",
          "\"x\\\"a\"",
          "\"é\\n\"",
          "\"[1]\"",
          "[1.0,2]",
          "[]");

  @Test
  void agreesWithThePlainReaderOnAnyObject(TestServer server) {
    Random random = Seeds.random();
    List<String> objects = Stream.generate(() -> object(random, 2)).limit(1500).toList();
    String values =
        objects.stream().map(json -> "('" + json + "')").collect(Collectors.joining(", "));

    for (String key : KEYS.subList(0, 6)) {
      List<String> expected =
          objects.stream().map(json -> ReferenceAttributes.get(json, key)).toList();

      assertThat(
              server.column(
                  "SELECT attr_get(json, '" + key + "') FROM (VALUES " + values + ") t (json)"))
          .as(key)
          .isEqualTo(expected);
      assertThat(expected).filteredOn(Objects::nonNull).hasSizeGreaterThan(100);
    }
  }

  private static String object(Random random, int depth) {
    List<String> keys = new ArrayList<>(KEYS);
    // The mapper stores no key twice, so a key is spelt plainly or with an escape, never both.
    keys.remove(random.nextInt(5) == 0 ? "a" : "\\u0061");
    Collections.shuffle(keys, random);
    String colon = random.nextInt(5) == 0 ? "\" : " : "\":";
    return keys.stream()
        .limit(random.nextInt(4))
        .map(key -> "\"" + key + colon + value(random, depth))
        .collect(Collectors.joining(",", "{", "}"));
  }

  private static String value(Random random, int depth) {
    return depth > 0 && random.nextInt(3) == 0
        ? object(random, depth - 1)
        : SCALARS.get(random.nextInt(SCALARS.size()));
  }
}
