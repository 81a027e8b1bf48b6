package org.siglake.client.records;

import java.text.Normalizer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Makes names that SQL takes without quotes, each only once. Not thread-safe. */
record FieldNames(Set<String> taken) {

  /** A name for each heading, none of them reserved. */
  static Map<Heading, String> of(List<Heading> headings, Set<String> reserved) {
    FieldNames names = new FieldNames(new HashSet<>(reserved));
    Map<Heading, String> assigned = new HashMap<>();
    // A heading that is a name already keeps it, wherever it stands.
    for (Heading heading : headings) {
      if (heading.text().equals(simplify(heading.text()))
          && !heading.text().isEmpty()
          && names.taken.add(heading.text())) {
        assigned.put(heading, heading.text());
      }
    }
    for (int i = 0; i < headings.size(); i++) {
      String simple = simplify(headings.get(i).text());
      String name =
          simple.isEmpty() ? "column_" + Math.max(i + 1, headings.get(i).position()) : simple;
      assigned.computeIfAbsent(headings.get(i), heading -> names.take(name));
    }
    return assigned;
  }

  /** For example {@code duree_ms} for {@code Durée (ms)}. Empty if no letter of it is Latin. */
  static String simplify(String text) {
    return Normalizer.normalize(text, Normalizer.Form.NFKD)
        .toLowerCase(Locale.ROOT)
        .replaceAll("\\p{M}", "")
        .replace("ß", "ss")
        .replaceAll("[^a-z0-9]+", "_")
        .replaceAll("^_|_$", "")
        .replaceFirst("^(?=\\d)", "_");
  }

  private String take(String wanted) {
    String name = wanted;
    for (int suffix = 2; !taken.add(name); suffix++) {
      name = wanted + "_" + suffix;
    }
    return name;
  }
}
