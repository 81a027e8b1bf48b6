package org.siglake.datafile.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.bytes.ByteBuilder;
import org.siglake.datafile.AttributeColumn;
import org.siglake.datafile.FileLayout;
import org.siglake.datafile.column.ColumnValues;
import org.siglake.json.AttributeReader;
import org.siglake.json.JsonScalars;
import org.siglake.mapping.Promotion;

/** Fills columns that copy attributes, from one JSON object after another. Not thread-safe. */
public final class AttributeCopies {
  /** The longest value of a sample for which an attribute still gets a private column. */
  static final int USUAL_VALUE_BYTES = 128;

  private static final int FIRST_PRIVATE_ID = 1 << 30;
  private static final int PRIVATE_IDS = 1 << 29;

  private final AttributeReader reader;
  private final ByteBuilder text = new ByteBuilder();
  private final Copy[] copies;

  private static final class Copy {
    final AttributeColumn source;
    final byte[] key;
    final ColumnValues values;
    boolean exact = true;

    Copy(AttributeColumn source) {
      this.source = source;
      this.key = source.attribute().getBytes(UTF_8);
      this.values = new ColumnValues(source.field());
    }
  }

  public AttributeCopies(List<AttributeColumn> columns) {
    this(columns, new AttributeReader());
  }

  private AttributeCopies(List<AttributeColumn> columns, AttributeReader reader) {
    this.reader = reader;
    this.copies = columns.stream().map(Copy::new).toArray(Copy[]::new);
  }

  /** The columns of a table that are copies. */
  public static List<AttributeColumn> promoted(FileLayout layout) {
    return layout.promotions().stream()
        .map(
            promotion ->
                new AttributeColumn(
                    promotion.attribute(),
                    layout.schema().findField(promotion.column()).fieldId(),
                    promotion.type()))
        .toList();
  }

  /** The text of each named attribute in some rows. The other rows are null. */
  public static List<ColumnValues> texts(
      ColumnValues attributes, List<String> names, RoaringBitmap rows, AttributeReader reader) {
    AttributeCopies wanted =
        new AttributeCopies(
            names.stream()
                .map(name -> new AttributeColumn(name, 0, Promotion.Type.STRING))
                .toList(),
            reader);
    for (int row = 0; row < attributes.size(); row++) {
      int start = attributes.start(row);
      wanted.add(attributes.bytes(), start, rows.contains(row) ? attributes.end(row) : start);
    }
    return wanted.values();
  }

  /** The same in every file, so that a query can read many files as one. */
  public static int privateId(String attribute) {
    long hash = Hashing.farmHashFingerprint64().hashString(attribute, UTF_8).asLong();
    return FIRST_PRIVATE_ID + Math.floorMod(hash, PRIVATE_IDS);
  }

  /** Replaces the values of each column by those of some rows. */
  public void fill(ColumnValues attributes) {
    values().forEach(ColumnValues::clear);
    for (int row = 0; row < attributes.size() && copies.length > 0; row++) {
      add(attributes.bytes(), attributes.start(row), attributes.end(row));
    }
  }

  /**
   * Adds a value to each column, from the object between two offsets, or null if they are equal.
   */
  void add(byte[] json, int start, int end) {
    if (start < end) {
      reader.parse(json, start);
    }
    for (Copy copy : copies) {
      if (start < end && reader.read(copy.key, text)) {
        copy.exact &= add(copy);
      } else {
        copy.values.addNull();
      }
    }
  }

  /** In the order of the columns. */
  public List<ColumnValues> values() {
    return Stream.of(copies).map(copy -> copy.values).toList();
  }

  /** The columns that have not taken every value as it was. */
  List<AttributeColumn> inexactColumns() {
    return Stream.of(copies).filter(copy -> !copy.exact).map(copy -> copy.source).toList();
  }

  /** Returns false if the column now differs from the text: it has 1 for 1.0, or null for n/a. */
  private boolean add(Copy copy) {
    ColumnValues values = copy.values;
    return switch (copy.source.type()) {
      case STRING -> {
        // One long value must not double the memory that its row takes, unless it was asked for.
        boolean kept =
            copy.source.fieldId() < FIRST_PRIVATE_ID || text.length() <= 8 * USUAL_VALUE_BYTES;
        values.addText(kept ? text : text.clear());
        yield kept;
      }
      case INT -> addWhole(values);
      case FLOAT -> {
        Optional<Double> number = JsonScalars.finiteDouble(text);
        if (number.isPresent()) {
          values.addNumber(Double.doubleToRawLongBits(number.get()));
        } else {
          values.addNull();
        }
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
}
