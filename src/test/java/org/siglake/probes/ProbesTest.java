package org.siglake.probes;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.siglake.errors.ErrorCode;
import org.siglake.platform.Readiness;
import org.siglake.testing.ServerTest;
import org.siglake.testing.TestServer;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.availability.AvailabilityChangeEvent;
import org.springframework.boot.availability.ReadinessState;
import org.springframework.test.context.bean.override.convention.TestBean;

@ServerTest(flags = "--auth-tokens=t")
class ProbesTest {
  private static final AtomicBoolean STORAGE_DOWN = new AtomicBoolean();
  private static final String OK = "200 {\"status\":\"ok\"}";

  @Autowired private TestServer server;

  @TestBean(name = "testStorage")
  private Readiness storage;

  static Readiness storage() {
    return () -> {
      if (STORAGE_DOWN.get()) {
        throw ErrorCode.UNAVAILABLE.error("Away.");
      }
    };
  }

  private String get(String port, String path, String... headers) {
    HttpResponse<String> answer = TestServer.get(server.addresses().get(port) + path, headers);
    return answer.statusCode() + " " + answer.body();
  }

  @Test
  void onlyTheQueryPortIsUnreadyWithoutItsStorageAndSaysWhy() {
    STORAGE_DOWN.set(true);
    try {
      assertThat(get("query", "/readyz")).isEqualTo("503 {\"error\":\"Away.\",\"code\":503}");
      assertThat(get("query", "/healthz")).isEqualTo(OK);
      assertThat(get("ingest", "/readyz")).isEqualTo(OK);
      assertThat(get("metrics", "/readyz")).isEqualTo(OK);
    } finally {
      STORAGE_DOWN.set(false);
    }
    assertThat(get("query", "/readyz")).isEqualTo(OK);
  }

  @Test
  void serverThatIsStoppingIsAliveButNotReady() {
    AvailabilityChangeEvent.publish(server.context(), ReadinessState.REFUSING_TRAFFIC);
    try {
      for (String port : List.of("ingest", "query", "metrics")) {
        assertThat(get(port, "/readyz")).startsWith("503").contains("starting or stopping");
        assertThat(get(port, "/healthz")).isEqualTo(OK);
      }
      assertThat(TestServer.send("HEAD", server.ingestUrl() + "/readyz", new byte[0]).statusCode())
          .isEqualTo(503);
      assertThat(get("metrics", "/actuator/health/readiness")).startsWith("503");
    } finally {
      AvailabilityChangeEvent.publish(server.context(), ReadinessState.ACCEPTING_TRAFFIC);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "/actuator/prometheus, 200",
    "/actuator/health/liveness, 200",
    "/actuator/health/readiness, 200",
    "/actuator, 404",
    "/actuator/health, 404",
    "/actuator/health/query, 404",
    "/actuator/env, 404",
    "/actuator/metrics, 404"
  })
  void actuatorHasOnlyProbesAndPrometheusAndOnlyOnTheMetricsPort(String path, String status) {
    assertThat(get("metrics", path)).startsWith(status);
    assertThat(get("query", path, "Authorization", "Bearer t")).startsWith("404");
    assertThat(get("ingest", path, "Authorization", "Bearer t")).startsWith("404");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "*/*",
        "application/openmetrics-text;version=1.0.0;q=0.5,text/plain;version=0.0.4;q=0.2,*/*;q=0.1",
        "application/vnd.google.protobuf;proto=io.prometheus.client.MetricFamily;encoding=delimited"
      })
  void eachAddressIsScrapedWhateverFormatPrometheusPrefers(String accept) {
    assertThat(get("metrics", "/actuator/prometheus", "Accept", accept))
        .startsWith("200")
        .contains("siglake_ingest_rows_total");
    assertThat(get("metrics", "/metrics", "Accept", accept))
        .contains("# TYPE siglake_ingest_rows_total counter")
        .doesNotContain("spring_security");
  }
}
