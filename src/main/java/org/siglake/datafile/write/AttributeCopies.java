package org.siglake.datafile.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.bytes.ByteBuilder;
import org.siglake.datafile.AttributeColumn;
import org.siglake.datafile.FileLayout;
import org.siglake.datafile.parquet.ColumnValues;
import org.siglake.json.AttributeReader;
import org.siglake.json.JsonScalars;
import org.siglake.mapping.AttributeStatistics;
import org.siglake.mapping.Promotion;

/**
 * Fills the columns of one file that copy attributes: the table's promoted ones, and private ones
 * for common attributes with few values. A private column has a field id that no table schema uses,
 * so other engines pass it over as they would a dropped column. Not thread-safe.
 */
public final class AttributeCopies {
  private static final int FIRST_PRIVATE_ID = 1 << 30;
  private static final int PRIVATE_IDS = 1 << 29;
  private static final int MAX_PRIVATE_COLUMNS = 24;

  private static final int SAMPLE_ROWS = 2048;
  private static final int MIN_PERCENT = 5;
  private static final int FEW_VALUES = 16;
  private static final int MAX_VALUE_BYTES = 128;

  private final AttributeReader reader = new AttributeReader();
  private final ByteBuilder text = new ByteBuilder();
  private final Map<Integer, Copy> copies = new LinkedHashMap<>();

  private static final class Copy {
    final AttributeColumn source;
    final byte[] key;
    final ColumnValues values;
    boolean exact = true;

    Copy(String attribute, Promotion.Type type, NestedField column) {
      this.source = new AttributeColumn(attribute, column.fieldId(), type);
      this.key = attribute.getBytes(UTF_8);
      this.values = new ColumnValues(column);
    }
  }

  public AttributeCopies(FileLayout layout) {
    for (Promotion promotion : layout.promotions()) {
      NestedField column = layout.schema().findField(promotion.column());
      copies.put(column.fieldId(), new Copy(promotion.attribute(), promotion.type(), column));
    }
  }

  private AttributeCopies() {}

  /** The text of each named attribute in some rows. The other rows are null. */
  public static List<ColumnValues> texts(
      ColumnValues attributes, List<String> names, RoaringBitmap rows) {
    Copy[] wanted =
        names.stream()
            .map(name -> new Copy(name, Promotion.Type.STRING, attributes.column()))
            .toArray(Copy[]::new);
    new AttributeCopies().fill(wanted, attributes, rows);
    return Stream.of(wanted).map(copy -> copy.values).toList();
  }

  /** Chooses the private columns by the attributes of the first row group, and returns them. */
  List<NestedField> choosePrivateColumns(ColumnValues attributes) {
    AttributeStatistics survey = new AttributeStatistics();
    Random random = new Random(attributes.size());
    int stride = Math.max(1, attributes.size() / SAMPLE_ROWS);
    for (int i = 0; i < Math.min(SAMPLE_ROWS, attributes.size()); i++) {
      int row = i * stride + random.nextInt(stride);
      survey.add(attributes.bytes(), attributes.start(row), attributes.end(row));
    }
    List<NestedField> chosen = new ArrayList<>();
    for (AttributeStatistics.Attribute attribute : survey.inAtLeast(MIN_PERCENT)) {
      int id = privateId(attribute.name());
      if (chosen.size() < MAX_PRIVATE_COLUMNS && !copies.containsKey(id) && isWorthIt(attribute)) {
        Promotion.Type type = typeFor(attribute);
        NestedField column = new AttributeColumn(attribute.name(), id, type).field();
        copies.put(id, new Copy(attribute.name(), type, column));
        chosen.add(column);
      }
    }
    return chosen;
  }

  /** Fills each column from the attributes of the next row group. */
  public void fill(ColumnValues attributes) {
    fill(copies.values().toArray(Copy[]::new), attributes, null);
  }

  private void fill(Copy[] all, ColumnValues attributes, @Nullable RoaringBitmap only) {
    for (Copy copy : all) {
      copy.values.reset(copy.values.column(), attributes.size());
    }
    for (int row = 0; row < attributes.size() && all.length > 0; row++) {
      boolean present = (only == null || only.contains(row)) && !attributes.isNull(row);
      if (present) {
        reader.parse(attributes.bytes(), attributes.start(row));
      }
      for (Copy copy : all) {
        if (present && reader.read(copy.key, text)) {
          copy.exact &= add(copy);
        } else {
          copy.values.addNull();
        }
      }
    }
  }

  public Optional<ColumnValues> values(NestedField column) {
    return Optional.ofNullable(copies.get(column.fieldId())).map(copy -> copy.values);
  }

  /** The columns that have taken every value so far as it was. */
  List<AttributeColumn> exactColumns() {
    return copies.values().stream().filter(copy -> copy.exact).map(copy -> copy.source).toList();
  }

  /** Returns false if the column now differs from the text: it has 1 for 1.0, or null for n/a. */
  private boolean add(Copy copy) {
    ColumnValues values = copy.values;
    return switch (copy.source.type()) {
      case STRING -> {
        // One long value must not double the memory that its row takes, unless it was asked for.
        boolean kept =
            copy.source.fieldId() < FIRST_PRIVATE_ID || text.length() <= 8 * MAX_VALUE_BYTES;
        values.addText(kept ? text : text.clear());
        yield kept;
      }
      case INT -> addWhole(values);
      case FLOAT -> {
        Optional<Double> number = JsonScalars.finiteDouble(text);
        number.map(Double::doubleToRawLongBits).ifPresentOrElse(values::addNumber, values::addNull);
        yield number.isPresent();
      }
      case BOOL -> {
        Optional<Boolean> truth = JsonScalars.bool(text);
        truth.ifPresentOrElse(value -> values.addNumber(value ? 1 : 0), values::addNull);
        yield truth.isPresent() && truth.get().toString().equals(text.toString());
      }
    };
  }

  private boolean addWhole(ColumnValues values) {
    long plain = JsonScalars.plainLong(text);
    if (plain == JsonScalars.NOT_PLAIN) {
      JsonScalars.wholeNumber(text).ifPresentOrElse(values::addNumber, values::addNull);
      return false;
    }
    values.addNumber(plain);
    return plain != 0 || text.length() == 1;
  }

  /** A fraction with few values, such as a version, is more often grouped by than added up. */
  private static Promotion.Type typeFor(AttributeStatistics.Attribute attribute) {
    Promotion.Type type = attribute.type().orElse(Promotion.Type.STRING);
    boolean measure = type == Promotion.Type.FLOAT && attribute.distinctValues() > FEW_VALUES;
    return measure || type == Promotion.Type.INT ? type : Promotion.Type.STRING;
  }

  /** A column of ids would take as much room as they do in the JSON. Blooms find those. */
  private boolean isWorthIt(AttributeStatistics.Attribute attribute) {
    double mostDistinct = typeFor(attribute) == Promotion.Type.STRING ? 0.5 : 0.9;
    return attribute.distinctValues() <= mostDistinct * attribute.rows()
        && attribute.longestValue() <= MAX_VALUE_BYTES
        && copies.values().stream()
            .noneMatch(copy -> copy.source.attribute().equals(attribute.name()));
  }

  /** The same in every file, so that a query can read many files as one. */
  public static int privateId(String attribute) {
    long hash = Hashing.farmHashFingerprint64().hashString(attribute, UTF_8).asLong();
    return FIRST_PRIVATE_ID + Math.floorMod(hash, PRIVATE_IDS);
  }
}
