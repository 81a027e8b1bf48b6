package org.siglake.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.siglake.testing.Seeds;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class PathCounterTest {
  private static final JsonMapper JSON = new JsonMapper();
  private static final List<String> KEYS =
      List.of("a", "b", "a.b", "\\u0061", "", "é", "q\\\"", "a-rather-long-key/name", "b.");
  private static final List<String> SCALARS =
      List.of(
          "1", "-20", "2.5", "1e3", "true", "false", "null", "\"\"", "\"},\\\\\"", "\"[\\\"{\"");

  @Test
  void countsWhatAWalkOfTheTreeCounts() {
    Random random = Seeds.random();
    for (int trial = 0; trial < 300; trial++) {
      List<String> rows = rows(random);

      PathCounts counts = count(new PathCounter(PathCounter.Limits.NONE, path -> true), rows);

      assertThat(counts).as("%s", rows).isEqualTo(new PathCounts(walk(rows), Set.of()));
    }
  }

  @Test
  void neverDeniesAPathOrAnArrayThatItHadNoRoomFor() {
    Random random = Seeds.random();
    PathCounter.Limits limits = new PathCounter.Limits(5, 8, 12);
    for (int trial = 0; trial < 300; trial++) {
      List<String> rows = rows(random);
      List<PathCounts> halves =
          Lists.partition(rows, 4).stream()
              .map(half -> count(new PathCounter(limits, path -> true), half))
              .toList();

      PathCounts sum = PathCounts.sum(halves, 10);

      Map<String, PathCounts.Count> expected = walk(rows);
      assertThat(sum.byPath().keySet()).hasSizeLessThanOrEqualTo(10).isSubsetOf(expected.keySet());
      assertThat(!sum.isComplete() || sum.byPath().equals(expected)).isTrue();
      expected.forEach(
          (path, count) -> {
            assertThat(sum.mayHave(path)).as("%s in %s", path, rows).isTrue();
            assertThat(sum.mayHaveArray(path + ".x") || !count.has(PathType.ARRAY)).isTrue();
            assertThat(count(PathCounter.only(path), rows).byPath()).containsEntry(path, count);
          });
    }
  }

  @Test
  void idsAsKeysLeaveThePathsOutsideTheirObjectCertain() {
    List<String> rows =
        IntStream.range(0, 50).mapToObj("{\"users\":{\"u%d\":1},\"ok\":true}"::formatted).toList();

    PathCounts counts =
        count(new PathCounter(new PathCounter.Limits(10, 20, 99), path -> true), rows);

    assertThat(counts.unlisted()).containsExactly("users.");
    assertThat(counts.mayHave("users.u49")).isTrue();
    assertThat(counts.mayHave("ERROR")).isFalse();
    assertThat(counts.mayHaveArray("ok")).isFalse();
  }

  private static PathCounts count(PathCounter counter, List<String> rows) {
    for (String row : rows) {
      byte[] json = row.getBytes(UTF_8);
      counter.nextRow();
      counter.addAttributes(json, 0, json.length);
    }
    return counter.counts();
  }

  private static Map<String, PathCounts.Count> walk(List<String> rows) {
    Map<String, PathCounts.Count> all = new HashMap<>();
    for (String row : rows) {
      Map<String, Integer> types = new HashMap<>();
      JSON.readTree(row).forEachEntry((key, value) -> walk(key, value, types));
      types.forEach(
          (path, bits) -> all.merge(path, new PathCounts.Count(1, bits), PathCounts.Count::plus));
    }
    return all;
  }

  private static void walk(String path, JsonNode value, Map<String, Integer> types) {
    if (value.isNull()) {
      return;
    }
    PathType type =
        switch (value.getNodeType()) {
          case OBJECT -> PathType.OBJECT;
          case ARRAY -> PathType.ARRAY;
          case BOOLEAN -> PathType.BOOL;
          case NUMBER -> value.isIntegralNumber() ? PathType.LONG : PathType.DOUBLE;
          default -> PathType.TEXT;
        };
    types.merge(path, type.bit(), (one, other) -> one | other | PathCounts.Count.REPEATED);
    value.forEachEntry((key, member) -> walk(path + "." + key, member, types));
    if (value.isArray()) {
      value.forEach(element -> walk(path, element, types));
    }
  }

  private static List<String> rows(Random random) {
    return Stream.generate(() -> object(random, 0)).limit(8).toList();
  }

  private static String object(Random random, int depth) {
    Map<String, String> members = new LinkedHashMap<>();
    for (int left = random.nextInt(4); left > 0; left--) {
      String key = "\"" + KEYS.get(random.nextInt(KEYS.size())) + "\"";
      String space = random.nextInt(4) == 0 ? " " : "";
      members.put(
          JSON.readTree(key).asString(),
          String.join(space, "", key, ":", value(random, depth + 1), ""));
    }
    return "{" + String.join(",", members.values()) + "}";
  }

  private static String value(Random random, int depth) {
    return switch (depth > 3 ? 2 : random.nextInt(4)) {
      case 0 -> object(random, depth);
      case 1 ->
          Stream.generate(() -> value(random, depth + 1))
              .limit(random.nextInt(3))
              .collect(Collectors.joining(", ", "[", "]"));
      default -> SCALARS.get(random.nextInt(SCALARS.size()));
    };
  }
}
