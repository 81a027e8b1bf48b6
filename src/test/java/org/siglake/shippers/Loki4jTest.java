package org.siglake.shippers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.PatternLayout;
import ch.qos.logback.classic.util.LogbackMDCAdapter;
import com.github.loki4j.logback.Loki4jAppender;
import com.github.loki4j.logback.PipelineConfigAppenderBase.HttpCfg;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.siglake.testing.ServerTest;
import org.siglake.testing.TestServer;
import org.springframework.beans.factory.annotation.Autowired;

/** Logback's appender for Loki is given only an address. */
@Tag("services")
@ServerTest
class Loki4jTest {
  @Autowired private TestServer server;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void deliversEachLineOnce(boolean protobuf) throws IOException {
    LoggerContext logback = new LoggerContext();
    logback.setMDCAdapter(new LogbackMDCAdapter());
    HttpCfg http = new HttpCfg();
    http.setUrl(server.ingestUrl() + "/loki/api/v1/push");
    http.setUseProtobufApi(protobuf);
    PatternLayout message = new PatternLayout();
    message.setPattern("%m");
    Loki4jAppender appender = new Loki4jAppender();
    appender.setContext(logback);
    appender.setHttp(http);
    appender.setMessage(message);
    appender.setLabels("app = protobuf-" + protobuf);
    appender.start();
    Logger logger = logback.getLogger("shop");
    logger.addAppender(appender);

    LogFile.lines().forEach(logger::warn);
    appender.stop();

    String query =
        "SELECT raw FROM \"*\" WHERE source = 'protobuf-%s' AND detected_level = 'warn' AND attr_get(attributes, 'logger') = 'shop'";
    await()
        .untilAsserted(
            () ->
                assertThat(server.column(query.formatted(protobuf)))
                    .containsExactlyInAnyOrderElementsOf(LogFile.lines()));
  }
}
