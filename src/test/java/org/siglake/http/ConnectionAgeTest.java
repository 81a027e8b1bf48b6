package org.siglake.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.siglake.testing.ServerTest;
import org.siglake.testing.TestServer;
import org.springframework.beans.factory.annotation.Autowired;

@ServerTest
class ConnectionAgeTest {
  @Autowired private TestServer server;

  @Test
  void senderIsAskedToConnectAnewAfterAThousandRequests() {
    LongStream closings =
        IntStream.range(0, 1500)
            .mapToLong(
                n ->
                    TestServer.get(server.ingestUrl() + "/healthz")
                        .headers()
                        .allValues("Connection")
                        .stream()
                        .filter("close"::equals)
                        .count());

    assertThat(closings.sum()).isEqualTo(1);
  }
}
