package org.siglake.alerts;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.SiglakeException;
import org.siglake.logql.text.LabelNames;
import org.siglake.saved.Item;

/** Gives an alert its labels and annotations. */
final class Labels {
  static final String NAME = "alertname";

  private static final String TENANT = "tenant";
  private static final String RULE = "rule_id";

  /** Operators route by these, so neither a rule nor a row can set them. */
  private static final Set<String> RESERVED = Set.of(TENANT, RULE);

  private static final Pattern PLACEHOLDER =
      Pattern.compile("\\{\\{\\s*\\$(?:value|labels\\.(\\w+))\\s*}}");

  private Labels() {}

  static void check(Map<String, String> labels, Map<String, String> annotations) {
    if (Stream.concat(
            labels.values().stream(),
            annotations.values().stream().map(text -> PLACEHOLDER.matcher(text).replaceAll("")))
        .anyMatch(text -> text.contains("{{"))) {
      throw SiglakeException.invalid(
          "The only templates are {{ $value }} and {{ $labels.NAME }}, and only in annotations.");
    }
    for (String name : Sets.union(labels.keySet(), annotations.keySet())) {
      if (!LabelNames.isValid(name)) {
        throw SiglakeException.invalid(
            "\"%s\" cannot name a label or an annotation: use letters, digits and \"_\", with no digit first.",
            name);
      }
      if (labels.containsKey(name) && RESERVED.contains(name)) {
        throw SiglakeException.invalid(
            "A rule cannot set the label \"%s\": Siglake gives it to each alert.", name);
      }
    }
  }

  /** A row's label whose name is taken gets {@code exported_} before it, as in Prometheus. */
  static SortedMap<String, String> of(Item<AlertRule> rule, Map<String, String> ofRow) {
    SortedMap<String, String> labels = new TreeMap<>(Map.of(NAME, rule.id()));
    labels.putAll(Maps.filterValues(rule.definition().labels(), value -> !value.isEmpty()));
    labels.put(TENANT, rule.author().tenant().value());
    labels.put(RULE, rule.id());
    ofRow.forEach(
        (column, value) -> {
          String name = LabelNames.of(column);
          while (name.isEmpty() || labels.containsKey(name)) {
            name = "exported_" + name;
          }
          labels.put(name, value);
        });
    labels.values().removeIf(String::isEmpty);
    return labels;
  }

  static Map<String, String> annotations(
      AlertRule rule, Map<String, String> labels, @Nullable Double value) {
    String number =
        value == null ? "" : BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
    Map<String, String> annotations =
        new TreeMap<>(value == null ? Map.of() : Map.of("value", number));
    rule.annotations()
        .forEach(
            (name, text) ->
                annotations.put(
                    name,
                    PLACEHOLDER
                        .matcher(text)
                        .replaceAll(
                            found ->
                                Matcher.quoteReplacement(
                                    found.group(1) == null
                                        ? number
                                        : labels.getOrDefault(found.group(1), "")))));
    return annotations;
  }
}
