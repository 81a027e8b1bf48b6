package org.siglake.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.testing.TestServer;

/** What a request for Trino gets without a Trino. */
@ExtendWith(SampleServer.class)
class TrinoRequestsTest {
  @Test
  void namesTheFlagTheTierAndTheEngines(TestServer server) {
    TrinoJobs jobs = new TrinoJobs(server);

    assertThat(refusal(jobs, Map.of())).contains("--trino-url");
    assertThat(refusal(jobs, Map.of("priority", "interactive")))
        .contains("\"priority\": \"batch\"");
    assertThat(refusal(jobs, Map.of("engine", "spark"))).contains("use embedded or trino");
    assertThat(jobs.run("SELECT 7 AS n", Map.of("engine", "embedded")).at("/rows/0/n").asInt())
        .isEqualTo(7);
  }

  @Test
  void failsAJobWhenTheUrlIsNotTrinos(TestServer other, @TempDir Path directory) {
    try (TestServer server = TestServer.start(directory, "--trino-url=" + other.queryUrl())) {
      assertThat(new TrinoJobs(server).run("SELECT 1").get("error").asString())
          .startsWith("Cannot run the query on Trino: it answered with the status 40");
    }
  }

  private static String refusal(TrinoJobs jobs, Map<String, Object> more) {
    return TestServer.expect(400, jobs.submit("SELECT 1", more)).get("error").asString();
  }
}
