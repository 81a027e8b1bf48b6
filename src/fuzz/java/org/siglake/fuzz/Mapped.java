package org.siglake.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Utf8;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.siglake.mapping.ConfigJson;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.MappingSettings;
import org.siglake.mapping.frame.FramePayload;
import org.siglake.mapping.mapper.MappedRows;
import org.siglake.mapping.mapper.RowMapper;
import tools.jackson.databind.JsonNode;

/**
 * What a mapping makes of some frames, as plain values. All text has been checked to be UTF-8.
 *
 * @param rows each column's value by its name, with {@code attributes} as an object
 */
record Mapped(List<Map<String, Object>> rows, List<String> rejectedDocuments) {
  static RowMapper mapper(DocMapping mapping) {
    return new RowMapper(mapping, new MappingSettings(false));
  }

  static DocMapping mapping(String json) {
    return ConfigJson.read(json.getBytes(UTF_8), DocMapping.class);
  }

  static Mapped of(List<FramePayload> frames, RowMapper mapper) {
    if (frames.isEmpty()) {
      return new Mapped(List.of(), List.of());
    }
    try (BufferAllocator allocator = new RootAllocator();
        MappedRows mapped = mapper.map(frames, allocator)) {
      List<Map<String, Object>> rows = new ArrayList<>();
      for (int row = 0; row < mapped.columns().getRowCount(); row++) {
        Map<String, Object> values = new HashMap<>();
        for (FieldVector column : mapped.columns().getFieldVectors()) {
          values.put(column.getName(), value(column, row));
        }
        values.put(DocMapping.ATTRIBUTES, attributes((String) values.get(DocMapping.ATTRIBUTES)));
        rows.add(values);
      }
      return new Mapped(
          rows, mapped.rejections().stream().map(MappedRows.Rejection::document).toList());
    }
  }

  private static Object value(FieldVector column, int row) {
    if (column instanceof VarCharVector texts && !column.isNull(row)) {
      assertThat(Utf8.isWellFormed(texts.get(row))).as("%s is UTF-8", column.getName()).isTrue();
      return new String(texts.get(row), UTF_8);
    }
    return column.getObject(row);
  }

  private static JsonNode attributes(String text) {
    if (text == null) {
      return ReferenceJson.NODES.objectNode();
    }
    JsonNode attributes = ReferenceJson.stored(text);
    assertThat(attributes.isObject()).as("%s is an object", text).isTrue();
    assertThat(ReferenceJson.of(text).orElseThrow().outerMembers())
        .as("the keys of %s", text)
        .isEqualTo(attributes.size())
        .isPositive();
    return attributes;
  }
}
