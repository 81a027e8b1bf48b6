package org.siglake.ingest;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import org.siglake.bytes.ByteBuilder;
import org.siglake.json.JsonText;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;

/**
 * Replaces what is not Unicode with U+FFFD, and counts it. One bad byte in a Parquet string would
 * make a whole file unreadable to most engines. Thread-safe.
 */
@RoleComponent(Roles.INGEST)
public final class TextRepair {
  private static final int ESCAPE_LENGTH = 6;
  private static final byte[] REPLACEMENT_DIGITS = "fffd".getBytes(US_ASCII);

  private final Counter repaired;

  public TextRepair(MeterRegistry registry) {
    this.repaired = registry.counter("siglake.ingest.repaired.texts");
  }

  /** Appends bytes that are meant to be UTF-8. */
  public void appendText(byte[] bytes, int start, int end, ByteBuilder target) {
    if (Utf8.isWellFormed(bytes, start, end - start)) {
      target.append(bytes, start, end);
    } else {
      repaired.increment();
      target.append(new String(bytes, start, end - start, UTF_8));
    }
  }

  /** Mends JSON where it stands: its bytes, and the escapes of half a surrogate pair. */
  public void repairJson(ByteBuilder json) {
    boolean wellFormed = Utf8.isWellFormed(json.array(), 0, json.length());
    if (!wellFormed) {
      String text = json.toString();
      json.clear().append(text);
    }
    if (replaceLoneSurrogates(json.array(), json.length()) || !wellFormed) {
      repaired.increment();
    }
  }

  private static boolean replaceLoneSurrogates(byte[] json, int end) {
    boolean replaced = false;
    int at = 0;
    while (at < end) {
      if (json[at] != '\\') {
        at++;
        continue;
      }
      char unit = escapedUnit(json, at, end);
      if (Character.isSurrogatePair(unit, escapedUnit(json, at + ESCAPE_LENGTH, end))) {
        at += ESCAPE_LENGTH;
      } else if (Character.isSurrogate(unit)) {
        System.arraycopy(REPLACEMENT_DIGITS, 0, json, at + 2, REPLACEMENT_DIGITS.length);
        replaced = true;
      }
      at += 2;
    }
    return replaced;
  }

  /** The UTF-16 unit of a four-digit escape at this position, or 0 if there is none. */
  private static char escapedUnit(byte[] json, int start, int end) {
    return JsonText.isUnicodeEscape(json, start, end)
        ? (char) JsonText.unicodeEscape(json, start)
        : 0;
  }
}
