package org.siglake.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.siglake.bytes.ByteBuilder;
import org.siglake.sql.text.Attributes;
import org.siglake.testing.ReferenceAttributes;

class AttributeReaderTest {
  private static final List<String> NAMES = List.of("a", "b", "a.b", "b.a", "", "a.b.a", "\\u0061");
  private static final List<String> VALUES =
      List.of("null", "1.50", "\"x\\n\\u00e9\"", "true", "[1, {\"a\":2}]", "{}", "\"\"");

  @Property(tries = 500)
  void readsAsAttrGetDoes(@ForAll long seed) {
    String json = object(new Random(seed), 3);
    AttributeReader reader = new AttributeReader();
    reader.parse(("xx" + json).getBytes(UTF_8), 2);
    ByteBuilder text = new ByteBuilder();

    for (String key : List.of("a", "b", "a.b", "b.a", "a.b.a", "a.a.b", "a.b.a.b", "", ".", "a.")) {
      assertThat(reader.read(key.getBytes(UTF_8), text) ? text.toString() : null)
          .as("%s in %s", key, json)
          .isEqualTo(ReferenceAttributes.get(json, key))
          .isEqualTo(Attributes.get(json, key));
      String cut = json.substring(0, Math.floorMod(seed, json.length()));
      assertThat(Attributes.get(cut, key)).as("%s in %s", key, cut).isNull();
    }
  }

  private static String object(Random random, int depth) {
    StringJoiner members = new StringJoiner(",", "{", "}");
    for (int i = random.nextInt(5); i > 0; i--) {
      String value =
          depth > 0 && random.nextBoolean()
              ? object(random, depth - 1)
              : VALUES.get(random.nextInt(VALUES.size()));
      members.add("\"" + NAMES.get(random.nextInt(NAMES.size())) + "\": " + value);
    }
    return members.toString();
  }
}
