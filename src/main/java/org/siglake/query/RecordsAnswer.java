package org.siglake.query;

import io.swagger.v3.oas.annotations.media.Schema;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.output.DeferredFileOutputStream;
import org.jspecify.annotations.Nullable;
import org.siglake.sql.Cost;
import org.siglake.sql.QueryOutcome;
import org.siglake.sql.RowSink;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.json.JsonMapper;

/**
 * An answer in the {@code records} format, for one query.
 *
 * <p>It is finished before its first byte is sent, so that a late failure still gets its own status
 * and a slow client holds nothing in the engine. A large one waits on disk.
 */
final class RecordsAnswer implements RowSink, Closeable {
  private static final int MAX_BYTES_IN_MEMORY = 512 * 1024;

  private final DeferredFileOutputStream spool;
  private final JsonGenerator json;
  private List<String> columns = List.of();
  private long rowCount;

  /** What is written, for the description of the API. No answer is ever held like this. */
  @Schema(name = "Records")
  record Shape(
      List<String> columns,
      List<Map<String, Object>> rows,
      long rowCount,
      boolean truncated,
      @Nullable Integer maxRows,
      Cost cost,
      QueryOutcome.Stats stats) {}

  RecordsAnswer(JsonMapper mapper, Path spillDirectory) {
    this.spool =
        DeferredFileOutputStream.builder()
            .setThreshold(MAX_BYTES_IN_MEMORY)
            .setDirectory(spillDirectory)
            .setPrefix("answer-")
            .get();
    this.json = mapper.createGenerator(spool);
  }

  @Override
  public void columns(List<String> names) {
    columns = names;
    json.writeStartObject();
    json.writePOJOProperty("columns", names);
    json.writeArrayPropertyStart("rows");
  }

  @Override
  public void row(List<@Nullable Object> values) {
    json.writeStartObject();
    for (int i = 0; i < values.size(); i++) {
      json.writeName(columns.get(i));
      if (values.get(i) instanceof String text) {
        json.writeString(text);
      } else {
        json.writePOJO(values.get(i));
      }
    }
    json.writeEndObject();
    rowCount++;
  }

  /** Ends the answer, and returns its size in bytes. */
  long finish(QueryOutcome outcome) {
    json.writeEndArray();
    json.writeNumberProperty("row_count", rowCount);
    json.writeBooleanProperty("truncated", outcome.truncated());
    if (outcome.truncated()) {
      json.writeNumberProperty("max_rows", outcome.maxRows());
    }
    json.writePOJOProperty("cost", outcome.cost());
    json.writePOJOProperty("stats", outcome.stats());
    json.writeEndObject();
    json.close();
    return spool.getByteCount();
  }

  void writeTo(OutputStream output) throws IOException {
    spool.writeTo(output);
  }

  @Override
  public void close() throws IOException {
    spool.close();
    if (spool.getPath() != null) {
      Files.deleteIfExists(spool.getPath());
    }
  }
}
