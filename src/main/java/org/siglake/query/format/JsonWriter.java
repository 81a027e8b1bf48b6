package org.siglake.query.format;

import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.siglake.sql.ResultSink.Column;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.io.SerializedString;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** Writes each row as a JSON object. */
abstract class JsonWriter implements ResultWriter {
  static final JsonMapper JSON =
      JsonMapper.builder()
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .disable(SerializationFeature.FLUSH_AFTER_WRITE_VALUE)
          .build();

  final JsonGenerator json;
  private List<SerializedString> names = List.of();

  JsonWriter(OutputStream output) {
    this.json = JSON.writer().withRootValueSeparator("").createGenerator(output);
  }

  @Override
  public void columns(List<Column> columns) {
    names = columns.stream().map(Column::name).map(SerializedString::new).toList();
  }

  @Override
  public void row(List<@Nullable Object> values) {
    json.writeStartObject();
    for (int i = 0; i < values.size(); i++) {
      json.writeName(names.get(i));
      Object value = values.get(i);
      if (value instanceof String text) {
        json.writeString(text);
      } else if (value instanceof Long number) {
        json.writeNumber(number);
      } else {
        json.writePOJO(value);
      }
    }
    json.writeEndObject();
  }
}
