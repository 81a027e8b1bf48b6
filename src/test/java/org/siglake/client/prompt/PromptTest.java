package org.siglake.client.prompt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.io.PrintWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;
import org.jline.terminal.impl.ExternalTerminal;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.siglake.client.Endpoint;
import org.siglake.client.EscapingWriter;
import org.siglake.client.ResultFormat;
import org.siglake.client.SqlClient;
import org.siglake.sql.tree.Functions;
import org.siglake.testing.ServerTest;
import org.siglake.testing.TestServer;
import org.springframework.beans.factory.annotation.Autowired;

/** Keys go into a JLine terminal, and the queries to a real server. */
@ServerTest(flags = "--audit-flush-secs=1")
class PromptTest {
  private static final String CTRL_C = "\003";
  private static final String CTRL_D = "\004";
  private static final String UP = "\033OA";

  @Autowired private TestServer server;

  @TempDir Path home;

  @BeforeAll
  static void startServer(@Autowired TestServer server) {
    server.createIndex(
        """
        {"index_id": "app-logs", "doc_mapping": {"timestamp_field": "at", "field_mappings": [
          {"name": "at", "type": "datetime", "required": true},
          {"name": "order", "type": "long"}, {"name": "remark", "type": "text"}]}}""");
    server.bulk(
        "app-logs",
        List.of("{\"order\":9007199254740993,\"remark\":\"=<b>\\\"\\u001b[2J\\u0007\"}"));
  }

  @Test
  void runsAStatementOfSeveralLinesAndRecallsItInTheNextSession() throws Exception {
    try (Screen screen = new Screen(server.queryUrl())) {
      assertThat(screen.enter("SELECT 'a;\rb!!\\d' AS t\r;"))
          .contains("-> ", "a;\\nb!!\\d\r\n(1 row)");
    }
    try (Screen screen = new Screen(server.queryUrl())) {
      assertThat(screen.enter(UP)).contains("a;\\nb!!\\d\r\n(1 row)");
    }
    assertThat(Files.getPosixFilePermissions(home.resolve("history")))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }

  @Test
  void completesKeywordsFunctionsTablesAndColumnsAndQuotesWhatNeedsIt() throws Exception {
    try (Screen screen = new Screen(server.queryUrl())) {
      screen.enter("sel\tcount_i\ttrue) FROM ap\twher\t\"or\t> 0 AND rem\tIS NOT NULL;");
    }
    assertThat(Files.readString(home.resolve("history")))
        .contains(
            "SELECT count_if(true) FROM \"app-logs\" WHERE \"order\" > 0 AND remark IS NOT NULL;");
  }

  @Test
  void offersOnlyFunctionsThatTheServerHas() {
    assertThat(Functions.names()).containsAll(Vocabulary.FUNCTIONS);
  }

  @Test
  void describesTablesPointsAtErrorsAndShowsLogsAsText() throws Exception {
    try (Screen screen = new Screen(server.queryUrl())) {
      assertThat(screen.enter("\\d")).contains("app-logs", "events");
      assertThat(screen.enter("\\d app-logs")).containsPattern("order +\\| bigint");
      assertThat(screen.enter("\\y")).contains("Unknown command \\y.");
      assertThat(screen.enter("SELECT raw,\r  colour FROM events;"))
          .contains("\r\n    colour FROM events\r\n    ^\r\n");

      String query = "SELECT \"order\", remark FROM \"app-logs\";";
      assertThat(screen.enter(query)).contains("9007199254740993 | =<b>\"\\x1b[2J\\x07");
      screen.enter("\\format csv");
      assertThat(screen.enter(query)).contains("9007199254740993,\"'=<b>\"\"\\x1b[2J\\x07\"");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "HTTP/1.1 200 OK\r\nContent-Type: text/csv\r\nTransfer-Encoding: chunked\r\n\r\n6\r\nfirst\n\r\n"
      })
  void hangsUpOnCtrlCAndPromptsAgain(String answerSoFar) throws Exception {
    try (ServerSocket slow = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"));
        Screen screen = new Screen("127.0.0.1:" + slow.getLocalPort())) {
      slow.setSoTimeout(60_000);
      screen.type("\\format csv; SELECT 1;\r");
      try (Socket connection = slow.accept()) {
        connection.setSoTimeout(60_000);
        InputStream request = connection.getInputStream();
        assertThat(request.read()).isEqualTo('P');
        connection.getOutputStream().write(answerSoFar.getBytes(UTF_8));
        screen.awaitText(answerSoFar.isEmpty() ? "" : "first");

        screen.type(CTRL_C);

        assertThat(new String(request.readAllBytes(), UTF_8)).startsWith("OST /api/v1/sql");
      }
      screen.awaitText("Cancelled.");
      screen.awaitPrompt();
      assertThat(screen.enter("\\?")).contains("List the tables.");
    }
  }

  @Test
  void stopsTheQueryOnTheServerOnCtrlC() throws Exception {
    String tables =
        IntStream.range(0, 12)
            .mapToObj("(VALUES (1), (2), (3), (4), (5), (6), (7), (8)) t%s(n)"::formatted)
            .collect(Collectors.joining(", "));
    try (Screen screen = new Screen(server.queryUrl())) {
      screen.type("\\format csv; SELECT t0.n * 1111 AS endless FROM " + tables + ";\r");
      screen.awaitText("endless\r\n");

      screen.type(CTRL_C);

      screen.awaitText("Cancelled.");
      screen.awaitPrompt();
      String audit = "SELECT status FROM query_audit WHERE query LIKE 'SELECT t0.n%'";
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> server.column(audit), List.of("cancelled")::equals);
    }
  }

  @Test
  void expandsTimesAndWatches() throws Exception {
    try (Screen screen = new Screen(server.queryUrl())) {
      screen.enter("\\x");
      screen.enter("\\timing on");
      assertThat(screen.enter("SELECT 'a' || chr(10) || 'b' AS text, 7 AS n;"))
          .contains("text | a\r\n     | b\r\nn    | 7\r\n(1 row)")
          .containsPattern("Time: [\\d,.]+ ms");
      assertThat(screen.enter("SELECT 6 * 7 AS n \\watch 0.01 2").split("n \\| 42", -1)).hasSize(4);
      screen.type("\\watch 0.01\r");
      screen.awaitText("n | 42");
      screen.type(CTRL_C);
      screen.awaitText("Cancelled.");
      screen.awaitPrompt();
    }
  }

  @Test
  void pagesOnlyWhatDoesNotFitTheScreen() throws Exception {
    Path paged = home.resolve("paged");
    try (Screen screen = new Screen(server.queryUrl())) {
      Pager pager = new Pager(screen.terminal, "cat > " + paged);

      assertThat(pager.show("é\n".repeat(49))).isFalse();
      assertThat(pager.show("é\n".repeat(50))).isTrue();
      assertThat(Files.readString(paged)).isEqualTo("é\n".repeat(50));
      assertThat(new Pager(screen.terminal, "exit 127").show("é\n".repeat(50))).isFalse();
    }
  }

  @Test
  void dropsWhatWasTypedOnCtrlC() throws Exception {
    try (Screen screen = new Screen(server.queryUrl())) {
      screen.type("SELECT 'open");
      screen.awaitText("'open");
      screen.press(CTRL_C);

      assertThat(screen.enter("SELECT 6 * 7 AS n;")).contains("42");
    }
  }

  /** A prompt that runs in a thread of its own, until Ctrl-D ends it. */
  private final class Screen implements AutoCloseable {
    /** JLine switches bracketed paste on each time it starts to read a statement. */
    private static final String READING = "\033[?2004h";

    private final PipedOutputStream keys = new PipedOutputStream();
    private final ByteArrayOutputStream shown = new ByteArrayOutputStream();
    private final Terminal terminal;
    private final CompletableFuture<Void> running;

    Screen(String url) throws IOException {
      terminal = new ExternalTerminal("test", "xterm", new PipedInputStream(keys), shown, UTF_8);
      terminal.setSize(new Size(200, 50));
      PrintWriter err = terminal.writer();
      SqlClient client = new SqlClient(new Endpoint(url, "--endpoint", null, err), false);
      SqlSession session =
          new SqlSession(client, ResultFormat.TABLE, new PrintWriter(new EscapingWriter(err)), err);
      Prompt prompt = new Prompt(terminal, client, session, home.resolve("history"));
      running = CompletableFuture.runAsync(prompt::run, task -> new Thread(task).start());
      awaitPrompt();
    }

    String enter(String text) throws IOException {
      return press(text + "\r");
    }

    /** Returns what is shown up to the next prompt. */
    String press(String text) throws IOException {
      type(text);
      awaitText(READING);
      awaitPrompt();
      return shown.toString(UTF_8);
    }

    void type(String text) throws IOException {
      shown.reset();
      keys.write(text.getBytes(UTF_8));
      keys.flush();
    }

    void awaitPrompt() {
      awaitScreen(
          text ->
              text.contains(READING)
                  && text.substring(text.lastIndexOf(READING)).contains("siglake>"));
    }

    void awaitText(String expected) {
      awaitScreen(text -> text.contains(expected));
    }

    private void awaitScreen(Predicate<String> condition) {
      await()
          .pollInterval(Duration.ofMillis(10))
          .atMost(Duration.ofMinutes(1))
          .until(() -> shown.toString(UTF_8), condition);
    }

    @Override
    public void close() throws Exception {
      try (terminal;
          keys) {
        type(CTRL_D);
        running.get(1, TimeUnit.MINUTES);
      }
    }
  }
}
