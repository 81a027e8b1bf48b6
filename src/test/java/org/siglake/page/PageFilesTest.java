package org.siglake.page;

import static org.assertj.core.api.Assertions.assertThat;
import static org.siglake.testing.TestServer.expect;
import static org.siglake.testing.TestServer.get;

import java.net.http.HttpResponse;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.siglake.testing.ServerTest;
import org.siglake.testing.TestServer;
import org.springframework.beans.factory.annotation.Autowired;
import tools.jackson.databind.JsonNode;

/** What the page needs of the server, without a browser. */
@ServerTest
class PageFilesTest {
  @Autowired private TestServer server;

  @Test
  void servesThePageUnderAStrictPolicyWithEveryFileThatItNames() {
    HttpResponse<String> page = get(server.queryUrl() + "/");

    assertThat(page.headers().firstValue("Content-Security-Policy").orElseThrow())
        .contains("default-src 'none'", "script-src 'self';", "require-trusted-types-for")
        .doesNotContain("unsafe");
    assertThat(Pattern.compile("(?:href|src)=\"(.*?)\"").matcher(page.body()).results())
        .hasSizeGreaterThan(5)
        .allMatch(link -> get(server.queryUrl() + "/" + link.group(1)).statusCode() == 200);
  }

  @Test
  void announcesTheModulesOfTheFirstScreenAndNoOthers() {
    assertThat(get(server.queryUrl() + "/").headers().firstValue("Link").orElseThrow())
        .contains("<page/core/text.js>; rel=modulepreload", "<page/lib/uPlot.esm.js>")
        .doesNotContain("sql-view", "..");
  }

  @Test
  void sendsAFileOnlyToABrowserThatLacksIt() {
    String url = server.queryUrl() + "/page/lib/uPlot.esm.js";
    HttpResponse<String> script = get(url);

    assertThat(script.headers().firstValue("Content-Type"))
        .hasValue("text/javascript;charset=UTF-8");
    String tag = script.headers().firstValue("ETag").orElseThrow();
    assertThat(get(url, "If-None-Match", tag).statusCode()).isEqualTo(304);
  }

  @Test
  void servesNothingElseAndOnNoOtherPort() {
    for (String path :
        List.of("/page", "/page/", "/page/core", "/page/../application.properties")) {
      assertThat(get(server.queryUrl() + path).statusCode()).as(path).isEqualTo(404);
    }
    assertThat(get(server.ingestUrl() + "/page/main.js").statusCode()).isNotEqualTo(200);
    assertThat(get(server.addresses().get("metrics") + "/").statusCode()).isEqualTo(404);
  }

  @Test
  void listsEachTableWithItsConfigAndWhatItHasCommitted() {
    server.bulkCommitted("logstash-1", List.of("{}", "{}", "{}"));

    JsonNode tables = expect(200, get(server.queryUrl() + "/api/v1/tables"));

    assertThat(tables.findValuesAsString("index_id"))
        .containsExactly("events", "logstash-1", "query_audit", "rejected_documents");
    assertThat(tables.at("/0/config/doc_mapping/timestamp_field").asString())
        .isEqualTo("timestamp");
    assertThat(tables.at("/0/committed")).hasToString("{\"rows\":0,\"bytes\":0,\"files\":0}");
    assertThat(tables.at("/1/committed/rows").asLong()).isEqualTo(3);
    assertThat(tables.at("/1/committed/files").asLong()).isEqualTo(1);
    assertThat(tables.at("/1/committed/bytes").asLong()).isPositive();
  }
}
