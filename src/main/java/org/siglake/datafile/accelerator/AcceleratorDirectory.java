package org.siglake.datafile.accelerator;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.io.PositionOutputStream;
import org.siglake.datafile.AttributeColumn;
import org.siglake.datafile.WriteOptions;
import org.siglake.datafile.parquet.RangeReader;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.json.JsonMapper;

/**
 * Lists a file's accelerators. They lie between its row groups, where other readers never look. The
 * footer's key {@code siglake.accelerators.v1} has the offset and the length of this list, which is
 * one compressed {@linkplain ChecksummedBlocks piece} of JSON.
 *
 * @param javaVersion the version whose Unicode tables split the text, or 0 if any would agree
 */
public record AcceleratorDirectory(
    WriteOptions.Search search,
    int javaVersion,
    List<AttributeColumn> attributeColumns,
    List<Accelerator> accelerators) {
  public static final String KEY = "siglake.accelerators.v1";
  private static final ObjectReader READER =
      JsonMapper.shared()
          .readerFor(AcceleratorDirectory.class)
          .with(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES);

  public AcceleratorDirectory {
    attributeColumns = List.copyOf(attributeColumns);
    accelerators = List.copyOf(accelerators);
  }

  /** Returns the entries for the footer. */
  Map<String, String> write(PositionOutputStream file) throws IOException {
    byte[] piece = ChecksummedBlocks.compress(JsonMapper.shared().writeValueAsBytes(this));
    String place = file.getPos() + " " + piece.length;
    file.write(piece);
    return Map.of(KEY, place);
  }

  /** Nothing if the footer names none that is intact and of this version. */
  public static Optional<AcceleratorDirectory> read(Map<String, String> footer, RangeReader file)
      throws IOException {
    String place = footer.getOrDefault(KEY, "");
    if (!place.matches("\\d{1,18} \\d{1,8}")) {
      return Optional.empty();
    }
    long offset = Long.parseLong(place.substring(0, place.indexOf(' ')));
    int length = Integer.parseInt(place.substring(place.indexOf(' ') + 1));
    if (offset + length > file.length()) {
      return Optional.empty();
    }
    byte[] piece = file.read(offset, length);
    try {
      return Optional.ofNullable(READER.readValue(ChecksummedBlocks.decompress(piece)));
    } catch (IOException | JacksonException damaged) {
      return Optional.empty();
    }
  }

  /** Whether none of them would be better for being built again. */
  public boolean isCurrent() {
    return agreesOnTokens() && accelerators.stream().noneMatch(Accelerator::isOutdated);
  }

  /** Whether this process splits text into the tokens that the file's writer did. */
  public boolean agreesOnTokens() {
    return javaVersion == 0 || javaVersion == Runtime.version().feature();
  }
}
