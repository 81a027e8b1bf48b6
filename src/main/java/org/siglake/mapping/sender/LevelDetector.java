package org.siglake.mapping.sender;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;
import org.siglake.bytes.ByteBuilder;
import org.siglake.bytes.Bytes;
import org.siglake.json.PathScanner;
import org.siglake.json.PathTable;
import org.siglake.mapping.ArrowBatches;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.FieldMapping;
import org.siglake.mapping.FieldType;
import org.siglake.mapping.sender.SenderKey.Form;
import org.siglake.tokenizer.EscapeSequences;

/**
 * Works out {@code detected_level} from a stored row alone, so that every file and the buffer
 * agree. The first of these gives it: one of {@link SenderKeys#LEVEL} among the columns and
 * attributes; such a key in a text that is JSON or logfmt; the text's syslog priority; its first
 * word that is a level. Not thread-safe.
 */
public final class LevelDetector {
  /** The name of the hidden column. */
  public static final String COLUMN = "detected_level";

  private static final int ATTRIBUTES = 0;
  private static final int NO_COLUMN = -1;

  private static final PathTable PATHS =
      ResolvedKey.tableOf(Stream.concat(SenderKeys.LEVEL.stream(), SenderKeys.TEXT.stream()));
  private static final ResolvedKey[] LEVELS = ResolvedKey.of(SenderKeys.LEVEL, PATHS);
  private static final int[] TEXT_PATHS =
      SenderKeys.TEXT.stream().map(SenderKey::path).mapToInt(PATHS::numberOf).toArray();
  private static final int[] LOGFMT_RANKS = logfmtRanks();

  private final List<String> columns = new ArrayList<>(List.of(DocMapping.ATTRIBUTES));
  private final int textColumn;

  /** For each of {@link #LEVELS}, the column that takes its key in this table. */
  private final int[] levelColumns;

  private final PathScanner attributes = new PathScanner(PATHS);
  private final PathScanner line = new PathScanner(PATHS);
  private final ByteBuilder json = new ByteBuilder();
  private final ByteBuilder text = new ByteBuilder();
  private final ByteBuilder value = new ByteBuilder();
  private final ByteBuilder stripped = new ByteBuilder();

  // The row at hand.
  private @Nullable FieldVector[] vectors = new FieldVector[0];
  private int row;

  public LevelDetector(DocMapping mapping) {
    textColumn = textField(mapping).map(this::position).orElse(NO_COLUMN);
    levelColumns =
        SenderKeys.LEVEL.stream()
            .mapToInt(key -> levelField(mapping, key).map(this::position).orElse(NO_COLUMN))
            .toArray();
  }

  /** The value that the name of a level stands for, or else that name in small letters. */
  public static String normalize(String name) {
    byte[] bytes = name.getBytes(UTF_8);
    Level level = Level.named(bytes, 0, bytes.length);
    return level == Level.UNKNOWN ? name.toLowerCase(Locale.ROOT) : level.toString();
  }

  /** The columns that it reads, each a text, a long or a double. The first is the attributes. */
  public List<String> columns() {
    return List.copyOf(columns);
  }

  /** The level of each row. One of {@link #columns} that the batch lacks counts as null. */
  public Level[] detect(VectorSchemaRoot batch) {
    vectors = columns.stream().map(batch::getVector).toArray(FieldVector[]::new);
    Level[] levels = new Level[batch.getRowCount()];
    for (row = 0; row < levels.length; row++) {
      levels[row] = ofRow();
    }
    return levels;
  }

  private Level ofRow() {
    attributes.scan(readColumn(ATTRIBUTES, json) ? json : json.clear());
    Level level = ofKeys(attributes);
    if (level != Level.UNKNOWN) {
      return level;
    }
    if (!readColumn(textColumn, text)) {
      return readTextAttribute() ? ofText() : Level.UNKNOWN;
    }
    if (!line.scan(text)) {
      return ofPlainText();
    }
    level = ofKeys(line);
    if (level != Level.UNKNOWN) {
      return level;
    }
    // Where the column holds a whole document, the message is among the attributes.
    return readTextAttribute() ? ofText() : LevelParser.ofWords(visible(text));
  }

  private Level ofKeys(PathScanner members) {
    Level numbered = Level.UNKNOWN;
    for (int i = 0; i < LEVELS.length; i++) {
      if ((members == attributes && readColumn(levelColumns[i], value))
          || read(LEVELS[i], members)) {
        Form form = LEVELS[i].key().form();
        Level named =
            form == Form.IMPLIES_INFO ? Level.UNKNOWN : LevelParser.ofName(visible(value));
        if (named != Level.UNKNOWN) {
          return numbered != Level.UNKNOWN && form == Form.PRIORITY ? numbered : named;
        }
        numbered = numbered == Level.UNKNOWN ? ofNumber(form) : numbered;
      }
    }
    return numbered;
  }

  private boolean read(ResolvedKey place, PathScanner members) {
    if (!members.has(place.path())) {
      return false;
    }
    for (int companion : place.companions()) {
      if (!members.has(companion)) {
        return false;
      }
    }
    members.read(place.path(), value);
    return true;
  }

  private boolean readColumn(int column, ByteBuilder target) {
    FieldVector vector = column == NO_COLUMN ? null : vectors[column];
    if (vector == null || vector.isNull(row)) {
      return false;
    }
    if (vector instanceof BaseVariableWidthVector texts) {
      ArrowBatches.copyValue(texts, row, target);
      return true;
    }
    double number =
        vector instanceof BigIntVector longs
            ? (double) longs.get(row)
            : ((Float8Vector) vector).get(row);
    int small = (int) number;
    target.clear();
    // No level has a greater number, or one with a fraction.
    if (small == number && small >= 0 && small < 100) {
      target.append('0' + small / 10).append('0' + small % 10);
    }
    return true;
  }

  private Level ofNumber(Form form) {
    int number = LevelParser.number(value);
    return switch (form) {
      case LEVEL -> number < 10 ? Level.ofSyslog(number) : Level.ofPino(number);
      case SYSLOG_LEVEL, PRIORITY -> Level.ofSyslog(number);
      case OTLP_LEVEL -> Level.ofOtlp(number);
      case IMPLIES_INFO -> Level.INFO;
      default -> Level.UNKNOWN;
    };
  }

  private boolean readTextAttribute() {
    for (int path : TEXT_PATHS) {
      if (attributes.has(path)) {
        attributes.read(path, text);
        return true;
      }
    }
    return false;
  }

  private Level ofText() {
    if (!line.scan(text)) {
      return ofPlainText();
    }
    Level level = ofKeys(line);
    return level == Level.UNKNOWN ? LevelParser.ofWords(visible(text)) : level;
  }

  private Level ofPlainText() {
    ByteBuilder visible = visible(text);
    Level level = LevelParser.ofPairs(visible, PATHS, LOGFMT_RANKS);
    level = level == Level.UNKNOWN ? LevelParser.ofPriority(visible) : level;
    level = level == Level.UNKNOWN ? LevelParser.ofKlog(visible) : level;
    return level == Level.UNKNOWN ? LevelParser.ofWords(visible) : level;
  }

  /** Without its colour codes, and valid until the next call. */
  private ByteBuilder visible(ByteBuilder coloured) {
    byte[] bytes = coloured.array();
    int end = coloured.length();
    if (Bytes.indexOf(bytes, 0, end, EscapeSequences.ESCAPE) == end
        && Bytes.indexOf(bytes, 0, end, '\\') == end) {
      return coloured;
    }
    EscapeSequences.strip(bytes, 0, end, stripped.clear());
    return stripped;
  }

  private int position(FieldMapping field) {
    if (!columns.contains(field.name())) {
      columns.add(field.name());
    }
    return columns.indexOf(field.name());
  }

  private static Optional<FieldMapping> levelField(DocMapping mapping, SenderKey key) {
    return mapping.fieldMappings().stream()
        .filter(field -> field.key().equals(key.path()) || field.name().equals(key.path()))
        .filter(
            field ->
                List.of(FieldType.TEXT, FieldType.LONG, FieldType.DOUBLE).contains(field.type()))
        .filter(
            field -> key.companions().stream().allMatch(name -> mapping.field(name).isPresent()))
        .findFirst();
  }

  /** The column that a sender's text goes to, or else the first that is searched. */
  public static Optional<FieldMapping> textField(DocMapping mapping) {
    if (mapping.resemblesEvents()) {
      return mapping.field("raw");
    }
    Stream<FieldMapping> sent =
        SenderKeys.TEXT.stream()
            .map(SenderKey::path)
            .flatMap(
                key ->
                    mapping.fieldMappings().stream()
                        .filter(field -> field.key().equals(key) || field.name().equals(key)));
    Stream<FieldMapping> searched =
        mapping.defaultSearchFields().stream().flatMap(name -> mapping.field(name).stream());
    return Stream.concat(sent, searched).filter(it -> it.type() == FieldType.TEXT).findFirst();
  }

  private static int[] logfmtRanks() {
    int[] ranks = new int[PATHS.size()];
    Arrays.fill(ranks, Integer.MAX_VALUE);
    for (SenderKey key : SenderKeys.LEVEL) {
      if (key.companions().isEmpty() && key.form() != Form.IMPLIES_INFO) {
        ranks[PATHS.numberOf(key.path())] = SenderKeys.LEVEL.indexOf(key);
      }
    }
    return ranks;
  }
}
