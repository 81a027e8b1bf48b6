package org.siglake.cli.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.siglake.testing.Commands;
import org.siglake.testing.ServerTest;
import org.siglake.testing.TestServer;
import org.springframework.beans.factory.annotation.Autowired;
import tools.jackson.databind.JsonNode;

/** The client and the server each choose among a row's times, and must agree. */
@ServerTest
class ImportTimesTest {
  @Autowired private TestServer server;

  /** In a file's text, Y21 is the start of 2021. No winner means the time of arrival. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          json | {"timestamp":"Y21","@timestamp":"Y22"}            |            | Y22 | Y21
          json | {"timestamp":"Y21","@timestamp":"Y22"}            | timestamp  | Y21 | Y22
          json | {"timestamp":"Y21","@timestamp":"Y22"}            | @timestamp | Y22 | Y21
          json | {"timestamp":"Y21","@timestamp":"Y22","at":"Y23"} | at         | Y23 | Y22
          json | {"timestamp":8123.55,"time":"Y21"}                |            | Y21 | 8123.55
          json | {"timestamp":8123.55,"@timestamp":1,"time":"Y21"} |            | Y21 | 8123.55
          json | {"timestamp":8123.55}                             |            |     | 8123.55
          csv  | timestamp,@timestamp\\nY21,Y22                    |            | Y22 | Y21
          csv  | timestamp,@timestamp\\nY21,Y22                    | timestamp  | Y21 | Y22
          csv  | at,@timestamp\\nY21,Y22                           | at         | Y21 | Y22
          """)
  void timeFieldBeatsTheShippersTimeWhichBeatsTheApplicationsAndTheLoserIsKept(
      String format,
      String text,
      String field,
      String winner,
      String loser,
      @TempDir Path directory)
      throws IOException {
    String name = UUID.randomUUID() + "." + format;
    Path file = Files.writeString(directory.resolve(name), expand(text) + "\n");
    List<String> call =
        new ArrayList<>(
            List.of(
                "import", file.toString(), "--index=events", "--endpoint=" + server.ingestUrl()));
    if (field != null) {
      call.add("--time-field=" + field);
    }
    Instant before = Instant.now().truncatedTo(ChronoUnit.SECONDS);
    Commands.run(call);

    JsonNode row =
        server
            .sql("SELECT timestamp, attributes FROM events WHERE source = '" + name + "'")
            .at("/rows/0");
    Instant time = Instant.parse(row.get("timestamp").asString());
    if (winner == null) {
      assertThat(time).isAfterOrEqualTo(before);
    } else {
      assertThat(time).isEqualTo(expand(winner));
    }
    assertThat(row.get("attributes").toString()).contains(expand(loser));
  }

  private static String expand(String text) {
    return text.replaceAll("Y(\\d\\d)", "20$1-01-01T00:00:00Z").replace("\\n", "\n");
  }
}
