package org.siglake.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import tools.jackson.core.JacksonException;

class QueryResultTest {
  @Test
  void alignsWideCharactersAndShowsEscapesAsText() {
    String rows =
        """
        {"a":"订单","b":9007199254740993},{"a":"e\\u0301","b":null},
        {"a":"\\u001b[2J\\n\\u202e","b":1.50}""";

    assertThat(print(rows))
        .isEqualTo(
            """
            a               |                b
            ----------------+-----------------
            订单            | 9007199254740993
            e\u0301               |             NULL
            \\x1b[2J\\n\\u202e |             1.50
            (3 rows)
            """);
  }

  @Test
  void showsNestedValuesAsTheServerSpelledThem() {
    assertThat(print("{\"a\":[1.10,{\"k\":\"]\"}],\"b\":18446744073709551615.10}"))
        .contains("[1.10,{\"k\":\"]\"}] | 18446744073709551615.10");
  }

  @Test
  void escapesAStreamForATerminalWhereverItsWritesEnd() throws IOException {
    StringWriter terminal = new StringWriter();
    EscapingWriter writer = new EscapingWriter(terminal);

    for (char c : "a\r\n\033[2J\rb😀\n".toCharArray()) {
      writer.write(c);
    }

    assertThat(terminal).hasToString("a\n\\x1b[2J\\rb😀\n");
  }

  @Test
  void warnsOfATruncatedResultAndPassesOnTheServersWarnings() {
    QueryResult result =
        QueryResult.parse(
            """
            {"rows":[{"a":1}],"columns":["a"],"truncated":true,"cost":{"warnings":["Late."]}}""");

    assertThat(result.warnings())
        .containsExactly(
            "The result was cut at 1 row. For all of it, use --format csv or ndjson.", "Late.");
  }

  @Test
  void neverTakesAnAnswerThatBreaksOffForAWholeOne() {
    assertThatThrownBy(() -> QueryResult.parse("{\"columns\":[\"a\"],\"rows\":[{\"a\":1}"))
        .isInstanceOf(JacksonException.class);
  }

  @Test
  void putsTheCaretUnderThePlaceOfAnError() {
    String message = new InvalidQueryException("No.", "SELECT\n\t'订单', x", 2, 8).getMessage();

    assertThat(message.lines()).containsExactly("No.", "   '订单', x", "           ^");
  }

  private static String print(String rows) {
    StringWriter out = new StringWriter();
    String answer = "{\"columns\":[\"a\",\"b\"],\"rows\":[" + rows + "],\"truncated\":false}";
    new TablePrinter(QueryResult.parse(answer)).print(new PrintWriter(out));
    return out.toString();
  }
}
