package org.siglake.mapping;

import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.siglake.bytes.ByteBuilder;
import org.siglake.json.AttributeReader;
import org.siglake.json.JsonScalars;

/** Tells which attributes a sample of rows has, how often, and of what type. Not thread-safe. */
public final class AttributeStatistics {
  /** Rows that use ids as keys must not fill the heap. */
  private static final int MAX_ATTRIBUTES = 2_000;

  private static final int MAX_NAME_LENGTH = 200;
  private static final int MAX_ROW_BYTES = 64 * 1024;

  private final AttributeReader reader = new AttributeReader();
  private final Map<String, Attribute> attributes = new HashMap<>();
  private int rows;

  /** What the sample shows of one attribute. */
  public static final class Attribute {
    private final String name;
    private final Set<Promotion.Type> types = EnumSet.noneOf(Promotion.Type.class);
    private final Set<Integer> hashes = new HashSet<>();
    private int rows;
    private int longestValue;

    private Attribute(String name) {
      this.name = name;
    }

    public String name() {
      return name;
    }

    public int rows() {
      return rows;
    }

    /** The number of different values, or slightly fewer. */
    public int distinctValues() {
      return hashes.size();
    }

    /** In bytes. */
    public int longestValue() {
      return longestValue;
    }

    /** The type that holds every value, or nothing if they are of mixed types. */
    public Optional<Promotion.Type> type() {
      if (types.equals(EnumSet.of(Promotion.Type.INT, Promotion.Type.FLOAT))) {
        return Optional.of(Promotion.Type.FLOAT);
      }
      return types.size() == 1 ? types.stream().findFirst() : Optional.empty();
    }
  }

  /** Counts a row whose attributes lie between two offsets, which are equal if it has none. */
  public void add(byte[] json, int start, int end) {
    rows++;
    if (end > start && end - start <= MAX_ROW_BYTES) {
      reader.parse(json, start);
      reader.forEachScalar(this::note);
    }
  }

  /** The attributes that at least a share of the rows have, the most common first. */
  public List<Attribute> inAtLeast(double percent) {
    return attributes.values().stream()
        .filter(attribute -> attribute.rows * 100.0 >= percent * rows)
        .sorted(Comparator.comparingInt(Attribute::rows).reversed().thenComparing(Attribute::name))
        .toList();
  }

  private void note(String name, boolean isString, ByteBuilder text) {
    boolean room = attributes.size() < MAX_ATTRIBUTES && name.length() <= MAX_NAME_LENGTH;
    if (room || attributes.containsKey(name)) {
      Attribute attribute = attributes.computeIfAbsent(name, Attribute::new);
      attribute.rows++;
      attribute.types.add(isString ? Promotion.Type.STRING : typeOfBare(text));
      attribute.hashes.add(text.toString().hashCode());
      attribute.longestValue = Math.max(attribute.longestValue, text.length());
    }
  }

  private static Promotion.Type typeOfBare(ByteBuilder text) {
    if (JsonScalars.plainLong(text) != JsonScalars.NOT_PLAIN) {
      return Promotion.Type.INT;
    }
    return JsonScalars.bool(text).isPresent() ? Promotion.Type.BOOL : Promotion.Type.FLOAT;
  }
}
