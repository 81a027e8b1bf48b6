package org.siglake.cli.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.testing.JarServer;
import org.siglake.testing.TestServer;

@Tag("services")
class DemoIT {
  @Test
  void servesThePageGoesOnSendingAndLeavesNothingBehind(@TempDir Path directory)
      throws IOException {
    try (JarServer demo = JarServer.launch(directory, "demo")) {
      await().atMost(Duration.ofMinutes(2)).until(() -> demo.output().contains("Find out why"));
      Path data = Path.of(demo.output().replaceFirst("(?s).*\n  data +(\\S+).*", "$1"));
      long history = demo.number("SELECT count(*) FROM events");

      assertThat(history).isGreaterThan(20_000);
      assertThat(demo.number("SELECT count(*) FROM \"siglake-traces-default\""))
          .isGreaterThan(history);
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> demo.number("SELECT count(*) FROM events") > history);
      for (String file : List.of("/", "/page/core/api.js", "/page/lib/codemirror.js")) {
        assertThat(TestServer.get(demo.queryUrl() + file).statusCode()).as(file).isEqualTo(200);
      }
      assertThat(data).isNotEmptyDirectory();

      demo.terminate();

      assertThat(data).doesNotExist();
      assertThat(directory.resolve("data")).doesNotExist();
      assertThat(demo.output()).doesNotContain("siglake:", "Exception");
    }
  }
}
