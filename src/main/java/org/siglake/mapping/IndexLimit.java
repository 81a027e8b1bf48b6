package org.siglake.mapping;

import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which indexes a credential is for. The system tables tell of every index, so they lie beyond any
 * limit.
 *
 * @param patterns null for no limit
 */
public record IndexLimit(@Nullable List<IndexPattern> patterns) {
  public static final IndexLimit ALL = new IndexLimit(null);
  public static final IndexLimit NOTHING = new IndexLimit(List.of());

  /** Reads index ids and patterns as a query would name them. */
  public static IndexLimit of(Collection<String> names) {
    return new IndexLimit(names.stream().map(IndexPattern::parse).distinct().toList());
  }

  public boolean allows(IndexId index) {
    return covers(new IndexPattern(index.value()));
  }

  /** Whether it allows all that another does. */
  public boolean covers(IndexLimit other) {
    return other.patterns == null
        ? patterns == null
        : other.patterns.stream().allMatch(this::covers);
  }

  private boolean covers(IndexPattern other) {
    return patterns == null
        || (IndexId.tryParse(other.text()).filter(IndexId::isSystemTable).isEmpty()
            && patterns.stream().anyMatch(pattern -> pattern.covers(other)));
  }

  public IndexLimit or(IndexLimit other) {
    return patterns == null || other.patterns == null
        ? ALL
        : new IndexLimit(
            Stream.concat(patterns.stream(), other.patterns.stream()).distinct().toList());
  }

  /** Where two patterns overlap and neither covers the other, it keeps neither. */
  public IndexLimit and(IndexLimit other) {
    if (patterns == null || other.patterns == null) {
      return patterns == null ? other : this;
    }
    return new IndexLimit(
        Stream.concat(
                patterns.stream().filter(other::covers),
                other.patterns.stream().filter(this::covers))
            .distinct()
            .toList());
  }

  /** The patterns as text, of which there are none without a limit. */
  public List<String> names() {
    return Stream.ofNullable(patterns).flatMap(List::stream).map(IndexPattern::text).toList();
  }
}
