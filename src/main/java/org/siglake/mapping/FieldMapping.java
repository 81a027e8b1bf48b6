package org.siglake.mapping;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.SiglakeException;
import org.siglake.tokenizer.Tokenizer;

/**
 * One declared field, which becomes one column.
 *
 * @param tokenizer as the config gave it; a text field without one uses the default
 * @param path where the value lies in a document, if not under the field's own name
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
@Schema(requiredProperties = {"name", "type"})
public record FieldMapping(
    String name,
    FieldType type,
    @Nullable Tokenizer tokenizer,
    boolean required,
    @Nullable String path) {
  private static final Pattern VALID_NAME = Pattern.compile("[a-zA-Z_][a-zA-Z0-9_]*");
  private static final Set<String> RESERVED_NAMES = Set.of(DocMapping.ATTRIBUTES, "_index");

  public FieldMapping {
    ConfigJson.require(name, "name");
    ConfigJson.require(type, "type");
    if (!isValidName(name)) {
      throw SiglakeException.invalid(
          "Invalid field name \"%s\": use letters, digits and \"_\", not starting with a digit."
              + " To read a key of another spelling, give it as the field's \"path\".",
          name);
    }
    if (isReservedName(name)) {
      throw SiglakeException.invalid(
          "Field name \"%s\" is reserved for a column that Siglake adds. Choose another.", name);
    }
    if (tokenizer != null && type != FieldType.TEXT) {
      throw SiglakeException.invalid(
          "Field \"%s\" is a %s: only text fields take a tokenizer.", name, type);
    }
    if (path != null && path.isEmpty()) {
      throw SiglakeException.invalid(
          "Field \"%s\" has an empty path. Leave it out to use the name.", name);
    }
  }

  /** Where the field looks for its value in a document. */
  public String key() {
    return Objects.requireNonNullElse(path, name);
  }

  static boolean isValidName(String name) {
    return VALID_NAME.matcher(name).matches();
  }

  public static boolean isReservedName(String name) {
    return RESERVED_NAMES.contains(name.toLowerCase(Locale.ROOT));
  }

  public static FieldMapping required(String name, FieldType type) {
    return new FieldMapping(name, type, null, true, null);
  }

  public static FieldMapping optional(String name, FieldType type) {
    return new FieldMapping(name, type, null, false, null);
  }

  public static FieldMapping optionalText(String name, Tokenizer tokenizer) {
    return new FieldMapping(name, FieldType.TEXT, tokenizer, false, null);
  }

  static FieldMapping requiredText(String name, Tokenizer tokenizer) {
    return new FieldMapping(name, FieldType.TEXT, tokenizer, true, null);
  }
}
