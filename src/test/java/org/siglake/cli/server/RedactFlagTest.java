package org.siglake.cli.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.siglake.cli.Main;
import org.siglake.ingest.IngestSettings;
import org.siglake.ingest.RedactRule;

class RedactFlagTest {
  @Test
  void variableHoldsOneRuleALineLetterForLetter() {
    Map<String, String> environment =
        Map.of(
            "SIGLAKE_REDACT", "drop:password\r\n\nmask:\\${HOME}\\d{3,4}$\n",
            "SIGLAKE_IGNORE_PIPELINES", "a, b");
    ServerCommand serve =
        (ServerCommand)
            Main.commandLine(environment)
                .parseArgs("serve")
                .subcommand()
                .commandSpec()
                .userObject();

    IngestSettings settings = serve.settings(IngestSettings.class);
    assertThat(settings.redactions())
        .containsExactly(
            RedactRule.parse("drop:password"), RedactRule.parse("mask:\\${HOME}\\d{3,4}$"));
    assertThat(settings.ignoredPipelines()).containsExactly("a", "b");
  }

  @Test
  void neitherAnErrorNorTheHelpQuotesARule() {
    assertThat(output(Map.of(), "serve", "--redact", "mask:(s3cret"))
        .contains("--redact", "missing closing )")
        .doesNotContain("s3cret");
    assertThat(output(Map.of("SIGLAKE_REDACT", "s3cret"), "serve"))
        .contains("drop:FIELD or mask:PATTERN")
        .doesNotContain("s3cret");
    assertThat(output(Map.of("SIGLAKE_REDACT", "mask:s3cret"), "serve", "--help"))
        .contains("--redact")
        .doesNotContain("s3cret");
  }

  private static String output(Map<String, String> environment, String... call) {
    StringWriter text = new StringWriter();
    PrintWriter writer = new PrintWriter(text, true);
    Main.commandLine(environment).setOut(writer).setErr(writer).execute(call);
    return text.toString();
  }
}
