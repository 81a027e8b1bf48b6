package org.siglake.query.format;

import io.swagger.v3.oas.annotations.media.Schema;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.siglake.sql.Cost;
import org.siglake.sql.QueryOutcome;
import org.siglake.sql.ResultSink.Column;

/** One JSON object with the rows, and with what they cost. */
public final class RecordsWriter extends JsonWriter {
  /** What is written, for the description of the API. No answer is ever held like this. */
  @Schema(name = "Records")
  public record Shape(
      List<String> columns,
      List<Map<String, Object>> rows,
      long rowCount,
      boolean truncated,
      @Nullable Long maxRows,
      Cost cost,
      QueryOutcome.Stats stats) {}

  RecordsWriter(OutputStream output) {
    super(output);
  }

  @Override
  public void columns(List<Column> columns) {
    super.columns(columns);
    json.writeStartObject();
    json.writePOJOProperty("columns", columns.stream().map(Column::name).toList());
    json.writeArrayPropertyStart("rows");
  }

  @Override
  public void finish(QueryOutcome outcome) {
    json.writeEndArray();
    json.writeNumberProperty("row_count", outcome.rowCount());
    json.writeBooleanProperty("truncated", outcome.truncated());
    if (outcome.truncated()) {
      json.writeNumberProperty("max_rows", outcome.rowCount());
    }
    json.writePOJOProperty("cost", outcome.cost());
    json.writePOJOProperty("stats", outcome.stats());
    json.writeEndObject();
    json.close();
  }
}
