package org.siglake.query.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.siglake.errors.SiglakeException;

/** The forms that a result can take. */
public enum Format {
  RECORDS("application/json"),
  NDJSON("application/x-ndjson"),
  CSV("text/csv;charset=UTF-8");

  private final String mediaType;

  Format(String mediaType) {
    this.mediaType = mediaType;
  }

  public static Optional<Format> named(String name) {
    return Stream.of(values()).filter(format -> format.toString().equals(name)).findFirst();
  }

  public String mediaType() {
    return mediaType;
  }

  public ResultWriter writer(OutputStream output) {
    return switch (this) {
      case RECORDS -> new RecordsWriter(output);
      case NDJSON -> new NdjsonWriter(output);
      case CSV -> new CsvWriter(output);
    };
  }

  /**
   * The last bytes of a stream that has failed: an object or a quotation that never closes. So a
   * parser stops there, even if a proxy or a pipe has hidden the broken connection.
   */
  public byte[] brokenEnd(SiglakeException failure) {
    int code = failure.code().httpStatus();
    String message = failure.getMessage();
    String end =
        this == CSV
            ? "\"error %d: %s\n".formatted(code, message.replace('"', '\'').replaceAll("\\R", " "))
            : "{\"error\":%s,\"code\":%d,\n"
                .formatted(JsonWriter.JSON.writeValueAsString(message), code);
    return end.getBytes(UTF_8);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
