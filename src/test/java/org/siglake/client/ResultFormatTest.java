package org.siglake.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import tools.jackson.core.JacksonException;

class ResultFormatTest {
  @Test
  void alignsWideCharactersAndShowsEscapesAsText() throws IOException {
    String rows =
        """
        {"a":"订单","b":9007199254740993},{"a":"e\\u0301","b":null},
        {"a":"\\u001b[2J\\n\\u202e","b":1.50}""";

    assertThat(print(ResultFormat.TABLE, rows))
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
  void quotesCsvAndKeepsFormulasAsText() throws IOException {
    String rows =
        """
        {"a":"x,\\"y\\"\\nz","b":-1.0E-7},{"a":"=1+1","b":null},
        {"a":"-5","b":""},{"a":"-1+A1","b":true}""";

    assertThat(print(ResultFormat.CSV, rows))
        .isEqualTo("a,b\n\"x,\"\"y\"\"\nz\",-1.0E-7\n'=1+1,\n-5,\"\"\n'-1+A1,true\n");
  }

  @Test
  void printsNdjsonAsTheServerSpelledIt() throws IOException {
    String first = "{\"a\":\"=\\\"é\\n\",\"b\":18446744073709551615.10}";
    String second = "{\"a\":[1.10,{\"k\":\"]\"}],\"b\":null}";

    assertThat(print(ResultFormat.NDJSON, first + "," + second))
        .isEqualTo(first + "\n" + second + "\n");
  }

  @Test
  void warnsOfATruncatedResultAndPassesOnTheServersWarnings() {
    QueryResult result =
        QueryResult.parse(
            """
            {"rows":[{"a":1}],"columns":["a"],"truncated":true,"cost":{"warnings":["Late."]}}""");

    assertThat(result.warnings())
        .containsExactly("The result was cut at 1 row. Narrow the query to see the rest.", "Late.");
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

  private static String print(ResultFormat format, String rows) throws IOException {
    StringWriter out = new StringWriter();
    String answer = "{\"columns\":[\"a\",\"b\"],\"rows\":[" + rows + "],\"truncated\":false}";
    format.print(QueryResult.parse(answer), new PrintWriter(out));
    return out.toString();
  }
}
