package org.siglake.datafile.write;

import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.types.Types.NestedField;
import org.siglake.datafile.AttributeColumn;
import org.siglake.datafile.FileLayout;
import org.siglake.datafile.WriteOptions;
import org.siglake.json.MemberSplitter;
import org.siglake.mapping.AttributeStatistics;
import org.siglake.mapping.Promotion;

/**
 * What is settled about some files before their first row is written. It changes their size and
 * their speed, and never what they hold.
 *
 * @param columns those that the rows bring, and then those that copy attributes
 * @param copies the table's promoted columns, and private ones for common attributes with few
 *     values. A private column has a field id that no table schema uses, so other engines pass it
 *     over as they would a dropped column.
 * @param streamFamilies see {@link Streams}
 */
record FilePlan(
    FileLayout layout,
    WriteOptions options,
    List<NestedField> columns,
    List<AttributeColumn> copies,
    Set<String> streamFamilies) {
  private static final int MAX_PRIVATE_COLUMNS = 32;
  private static final int MIN_PERCENT = 5;
  private static final int FEW_VALUES = 16;

  /**
   * Takes the columns in their order in the file, and a sample that is empty if the rows are few.
   */
  static FilePlan of(
      FileLayout layout, WriteOptions options, List<NestedField> columns, AttributeSample sample) {
    List<AttributeColumn> copies = new ArrayList<>(AttributeCopies.promoted(layout));
    List<NestedField> all = new ArrayList<>(columns);
    Set<String> families = sample.streamFamilies();
    if (options.search() != WriteOptions.Search.NOTHING) {
      for (AttributeColumn copy : privateColumns(sample, families, copies)) {
        copies.add(copy);
        all.add(copy.field());
      }
    }
    return new FilePlan(layout, options, all, copies, families);
  }

  /**
   * Of equally common ones the outer come first, so that a pod's labels do not crowd out its name.
   */
  private static List<AttributeColumn> privateColumns(
      AttributeSample sample, Set<String> families, List<AttributeColumn> promoted) {
    Set<Integer> ids = new HashSet<>();
    return sample.statistics().inAtLeast(MIN_PERCENT).stream()
        .filter(one -> one.longestValue() <= AttributeCopies.USUAL_VALUE_BYTES)
        .filter(one -> families.contains(MemberSplitter.family(one.name())) || repeats(one))
        .filter(one -> promoted.stream().noneMatch(copy -> copy.attribute().equals(one.name())))
        .sorted(
            Comparator.comparingInt((AttributeStatistics.Attribute one) -> -one.rows())
                .thenComparingInt(one -> CharMatcher.is('.').countIn(one.name())))
        .map(
            one ->
                new AttributeColumn(
                    one.name(), AttributeCopies.privateId(one.name()), typeFor(one)))
        .filter(copy -> ids.add(copy.fieldId()))
        .limit(MAX_PRIVATE_COLUMNS)
        .toList();
  }

  /** A fraction with few values, such as a version, is more often grouped by than added up. */
  private static Promotion.Type typeFor(AttributeStatistics.Attribute attribute) {
    Promotion.Type type = attribute.type().orElse(Promotion.Type.STRING);
    boolean measure = type == Promotion.Type.FLOAT && attribute.distinctValues() > FEW_VALUES;
    return measure || type == Promotion.Type.INT ? type : Promotion.Type.STRING;
  }

  /** A column of ids would take as much room as they do in the JSON. Token filters find those. */
  private static boolean repeats(AttributeStatistics.Attribute attribute) {
    double mostDistinct =
        typeFor(attribute) == Promotion.Type.STRING ? AttributeSample.MOST_DISTINCT : 0.97;
    return attribute.distinctValues() <= mostDistinct * attribute.rows();
  }
}
