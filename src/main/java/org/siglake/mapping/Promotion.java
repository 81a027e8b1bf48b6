package org.siglake.mapping;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.siglake.errors.SiglakeException;

/** A typed column that holds a copy of one attribute. The attribute stays where it is. */
public record Promotion(String attribute, String column, Type type) {
  private static final Pattern DECLARATION = Pattern.compile("(?s)(.+):([^:]+):([^:]+)");

  /** A value that does not convert to its column's type is null there. */
  public enum Type {
    STRING(FieldType.TEXT),
    INT(FieldType.LONG),
    FLOAT(FieldType.DOUBLE),
    BOOL(FieldType.BOOL);

    private final FieldType fieldType;

    Type(FieldType fieldType) {
      this.fieldType = fieldType;
    }

    public FieldType fieldType() {
      return fieldType;
    }

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Reads {@code NAME:COLUMN:TYPE}, where only the name may hold colons. */
  public static Promotion parse(String declaration) {
    Matcher parts = DECLARATION.matcher(declaration);
    if (!parts.matches()) {
      throw SiglakeException.invalid(
          "'%s' is not NAME:COLUMN:TYPE, as in http.status_code:status:int", declaration);
    }
    if (!FieldMapping.isValidName(parts.group(2))) {
      throw SiglakeException.invalid(
          "'%s' cannot name a column: use letters, digits and _, not starting with a digit",
          parts.group(2));
    }
    for (Type type : Type.values()) {
      if (type.toString().equalsIgnoreCase(parts.group(3))) {
        return new Promotion(parts.group(1), parts.group(2), type);
      }
    }
    throw SiglakeException.invalid(
        "'%s' is not one of the types string, int, float and bool", parts.group(3));
  }

  /** A promotion into a column whose name is as close to the attribute's as the rules allow. */
  public static Promotion of(String attribute, Type type) {
    String column = attribute.replaceAll("\\W", "_");
    return new Promotion(attribute, FieldMapping.isValidName(column) ? column : "_" + column, type);
  }

  @Override
  public String toString() {
    return attribute + ":" + column + ":" + type;
  }
}
