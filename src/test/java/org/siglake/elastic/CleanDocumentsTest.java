package org.siglake.elastic;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.siglake.bytes.ByteBuilder;
import org.siglake.ingest.IngestSettings;
import org.siglake.ingest.TextRepair;
import org.siglake.ingest.redact.Redactor;
import org.siglake.testing.TestSettings;

class CleanDocumentsTest {
  private static final int MAX_DEPTH = 4;
  private static final IngestSettings SETTINGS =
      TestSettings.of(IngestSettings.class, "max-document-depth=" + MAX_DEPTH);
  private static final List<String> DOCUMENTS =
      List.of(
          "{}",
          "{\"a\":1,\"message\":\"a line that is longer than a word\",\"b\":-0.5e+10}",
          "{ \"a\" : [ true , false , null , [ ] , { \"b\" : [ 0 ] } ] }",
          "{\"é\":\"支付 🙂\",\"e\":\"\\\" \\\\ \\/ \\n \\u00e9\"}");
  private static final byte[] NOISE = "{}[]\",:\\ue-+.0d8tfn \t\0é".getBytes(UTF_8);

  @Test
  void recognisesOrdinaryDocuments() {
    assertThat(DOCUMENTS)
        .allMatch(json -> new CleanDocuments(MAX_DEPTH).isClean(new ByteBuilder().append(json)));
  }

  @Property(tries = 20_000)
  void passesNothingThatJacksonRefusesOrThatNeedsRepair(@ForAll long seed) {
    Random random = new Random(seed);
    ByteBuilder json = new ByteBuilder().append(DOCUMENTS.get(random.nextInt(DOCUMENTS.size())));
    for (int changes = 1 + random.nextInt(2); changes > 0; changes--) {
      json.array()[random.nextInt(json.length())] = NOISE[random.nextInt(NOISE.length)];
    }
    json.setLength(json.length() - (random.nextInt(10) == 0 ? 1 : 0));

    if (new CleanDocuments(MAX_DEPTH).isClean(json)) {
      ByteBuilder repaired = new ByteBuilder().append(json);
      new TextRepair(new SimpleMeterRegistry()).repairJson(repaired);
      assertThat(repaired.array())
          .as("%s", json)
          .startsWith(Arrays.copyOf(json.array(), json.length()));
      assertThat(new BulkJson(SETTINGS, new Redactor(SETTINGS)).problemOf(json))
          .as("%s", json)
          .isEmpty();
    }
  }
}
