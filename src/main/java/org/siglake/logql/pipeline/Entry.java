package org.siglake.logql.pipeline;

import static org.siglake.logql.text.LabelNames.ERROR;
import static org.siglake.logql.text.LabelNames.ERROR_DETAILS;

import com.google.common.collect.Maps;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.siglake.logql.text.LabelNames;

/** A line with its labels, which the stages of a pipeline change in place. Not thread-safe. */
public final class Entry {
  private final long nanos;
  private final Map<String, String> labels = new HashMap<>();
  private final Set<String> ofStream = new HashSet<>();

  /** A name stays here when its label is dropped, since a parser sets each at most once. */
  private final Set<String> parsed = new HashSet<>();

  private String line;

  /** Where a label comes from. */
  public enum Category {
    STREAM,
    METADATA,
    PARSED
  }

  public Entry(long nanos, String line) {
    this.nanos = nanos;
    this.line = line;
  }

  public long nanos() {
    return nanos;
  }

  public String line() {
    return line;
  }

  public Map<String, String> labels() {
    return Collections.unmodifiableMap(labels);
  }

  public SortedMap<String, String> labels(Category category) {
    return new TreeMap<>(Maps.filterKeys(labels, name -> categoryOf(name) == category));
  }

  /** Empty if the line has no such label. */
  public String label(String name) {
    return labels.getOrDefault(name, "");
  }

  /** Adds a label that was stored with the line, unless it has one of that name. */
  public void store(String name, String value, boolean isOfStream) {
    if (labels.putIfAbsent(name, value) == null && isOfStream) {
      ofStream.add(name);
    }
  }

  void setLine(String text) {
    line = text;
  }

  /** Adds a label that a parser has found. The first value of a name counts. */
  void extract(String name, String value) {
    String free = unclaimed(name);
    if (parsed.add(free)) {
      labels.put(free, value);
    }
  }

  /** The name under which a parser's label goes, so that it hides no stored one. */
  public String unclaimed(String name) {
    boolean stored =
        ofStream.contains(name) || (labels.containsKey(name) && !parsed.contains(name));
    return stored ? name + LabelNames.EXTRACTED : name;
  }

  void set(String name, String value) {
    parsed.add(name);
    labels.put(name, value);
  }

  void removeIf(Predicate<String> isUnwanted) {
    labels.keySet().removeIf(isUnwanted);
  }

  void fail(String error, String details) {
    set(ERROR, error);
    set(ERROR_DETAILS, details);
  }

  private Category categoryOf(String name) {
    if (parsed.contains(name)) {
      return Category.PARSED;
    }
    return ofStream.contains(name) ? Category.STREAM : Category.METADATA;
  }
}
