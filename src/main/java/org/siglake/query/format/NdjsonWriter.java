package org.siglake.query.format;

import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.siglake.sql.QueryOutcome;

/** One JSON object on each line, and nothing else. */
final class NdjsonWriter extends JsonWriter {
  NdjsonWriter(OutputStream output) {
    super(output);
  }

  @Override
  public void row(List<@Nullable Object> values) {
    super.row(values);
    json.writeRaw('\n');
    json.flush();
  }

  @Override
  public void finish(QueryOutcome outcome) {
    json.close();
  }
}
