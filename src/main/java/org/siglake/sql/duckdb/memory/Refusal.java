package org.siglake.sql.duckdb.memory;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;

/** Takes an error for the caller through DuckDB, which passes on only an exception's text. */
public final class Refusal extends RuntimeException {
  private static final Pattern TEXT =
      Pattern.compile(Pattern.quote(Refusal.class.getName()) + ": (TOO_COSTLY|OUT_OF_MEMORY) (.+)");

  private Refusal(ErrorCode code, String message) {
    super(code.name() + " " + message, null, false, false);
  }

  /** For what no quieter moment would help. */
  static Refusal tooLarge(String what, double bytes, long mostBytes) {
    return new Refusal(
        ErrorCode.TOO_COSTLY,
        ("%s would take %s MiB, and the most is %s MiB. Shorten the values, as with left(), or raise"
                + " --memory-limit.")
            .formatted(what, (long) Math.ceil(bytes / (1 << 20)), mostBytes >> 20));
  }

  static Refusal forNow(String message) {
    return new Refusal(ErrorCode.OUT_OF_MEMORY, message);
  }

  /** The error behind one of DuckDB's messages, if that is a refusal. */
  public static Optional<SiglakeException> find(String message) {
    Matcher text = TEXT.matcher(message);
    return text.lookingAt()
        ? Optional.of(ErrorCode.valueOf(text.group(1)).error(text.group(2)))
        : Optional.empty();
  }

  SiglakeException forCaller() {
    return find(toString()).orElseThrow();
  }
}
