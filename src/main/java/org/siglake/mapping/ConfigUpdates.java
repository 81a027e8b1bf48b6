package org.siglake.mapping;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.siglake.errors.SiglakeException;
import org.siglake.tokenizer.Tokenizer;

/** The rule for changing a config: whatever the rows that are stored mean must stay true. */
public final class ConfigUpdates {
  private static final String ONLY_APPEND = "updates may only append fields";

  private ConfigUpdates() {}

  public static void check(DocMapping current, DocMapping next) {
    if (!current.timestampField().equals(next.timestampField())) {
      throw SiglakeException.invalid(
          "Cannot change timestamp_field from \"%s\" to \"%s\": the table is partitioned by it."
              + " Create a new index.",
          current.timestampField(), next.timestampField());
    }
    List<FieldMapping> before = current.fieldMappings();
    List<FieldMapping> after = next.fieldMappings();
    for (FieldMapping field : before) {
      if (next.field(field.name()).isEmpty()) {
        throw SiglakeException.invalid(
            "Cannot drop field \"%s\": %s. Keep it in field_mappings.", field.name(), ONLY_APPEND);
      }
    }
    for (int i = 0; i < before.size(); i++) {
      checkUnchanged(before.get(i), after.get(i));
    }
    for (FieldMapping added : after.subList(before.size(), after.size())) {
      if (added.required()) {
        throw SiglakeException.invalid(
            "The new field \"%s\" cannot be required: the rows that are stored have no value for it.",
            added.name());
      }
    }
  }

  private static void checkUnchanged(FieldMapping before, FieldMapping after) {
    if (!before.name().equals(after.name())) {
      throw SiglakeException.invalid(
          "Cannot put field \"%s\" before \"%s\": %s. Keep the order, and add new fields at the end.",
          after.name(), before.name(), ONLY_APPEND);
    }
    checkSame(before, after, "type", FieldMapping::type);
    checkSame(before, after, "required", FieldMapping::required);
    checkSame(
        before,
        after,
        "tokenizer",
        field -> requireNonNullElse(field.tokenizer(), Tokenizer.DEFAULT));
    checkSame(
        before,
        after,
        "path",
        field -> Optional.ofNullable(field.path()).map("\"%s\""::formatted).orElse("none"));
  }

  private static void checkSame(
      FieldMapping before, FieldMapping after, String key, Function<FieldMapping, Object> value) {
    if (!value.apply(before).equals(value.apply(after))) {
      throw SiglakeException.invalid(
          "Cannot change \"%s\" of field \"%s\" from %s to %s: %s. Add a field with a new name.",
          key, before.name(), value.apply(before), value.apply(after), ONLY_APPEND);
    }
  }
}
