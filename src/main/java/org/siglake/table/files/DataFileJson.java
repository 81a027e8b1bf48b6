package org.siglake.table.files;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.ContentFileParser;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.util.JsonUtil;
import org.siglake.table.TableState;

/** A table's data files as text, in the JSON of Iceberg's REST catalog. */
public final class DataFileJson {
  private DataFileJson() {}

  /** Keeps the bounds of the time column alone: those of a text would outlive its deletion here. */
  public static String write(TableState table, List<DataFile> files) {
    int time = table.timeColumn().fieldId();
    return files.stream()
        .map(file -> file.copyWithStats(Set.of(time)))
        .map(file -> ContentFileParser.toJson(file, table.metadata().spec()))
        .collect(Collectors.joining(",", "[", "]"));
  }

  public static List<DataFile> read(TableState table, String json) {
    List<DataFile> files = new ArrayList<>();
    for (JsonNode file : JsonUtil.parse(json, array -> array)) {
      files.add((DataFile) ContentFileParser.fromJson(file, table.metadata().specsById()));
    }
    return files;
  }
}
