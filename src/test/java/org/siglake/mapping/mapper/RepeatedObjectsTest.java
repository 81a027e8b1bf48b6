package org.siglake.mapping.mapper;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.siglake.mapping.BuiltInTables;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.MappingMode;
import org.siglake.testing.Seeds;

/** A document maps the same among others that repeat its objects as it does alone. */
class RepeatedObjectsTest {
  private static final List<String> MEMBERS =
      List.of(
          "\"host\":\"node-%d\"",
          "\"name\":\"web-%d\"",
          "\"container_name\":\"api-%d\"",
          "\"container_name\":null,\"n\":%d",
          "\"level\":\"warn\",\"n\":%d",
          "\"labels\":{\"app\":\"a%d\",\"deep\":{},\"list\":[{\"a\":1}]}",
          "\"labels\":{ \"app\" : \"b%d\" }",
          "\"n\\u0061me\":\"é%d\"");

  @ParameterizedTest
  @EnumSource(MappingMode.class)
  void mapsEachAsIfItWereAlone(MappingMode mode) {
    Random random = Seeds.random();
    DocMapping events = BuiltInTables.EVENTS.docMapping();
    DocMapping mapping =
        new DocMapping(mode, events.timestampField(), events.fieldMappings(), List.of(), List.of());
    List<String> objects = Stream.generate(() -> object(random)).limit(30).toList();
    String[] documents = new String[400];
    Arrays.setAll(
        documents,
        row ->
            "{\"message\":\"%s\",%s\"%s\":%s,\"%s\":%s}"
                .formatted(
                    "m".repeat(1 + random.nextInt(9)),
                    "\"x\":{\"y\":1},".repeat(random.nextInt(2)),
                    key(random),
                    objects.get(random.nextInt(objects.size())),
                    key(random),
                    objects.get(random.nextInt(objects.size()))));

    assertThat(RowMapperTest.map(mapping, documents).rows())
        .isEqualTo(Stream.of(documents).map(one -> RowMapperTest.map(mapping, one).row()).toList());
  }

  private static String key(Random random) {
    return List.of("kubernetes", "host", "service", "log", "other").get(random.nextInt(5));
  }

  private static String object(Random random) {
    return random
        .ints(1 + random.nextInt(4), 0, MEMBERS.size())
        .mapToObj(i -> MEMBERS.get(i).formatted(random.nextInt(3)))
        .collect(Collectors.joining(",", "{\"image\":\"" + "i".repeat(60) + "\",", "}"));
  }
}
