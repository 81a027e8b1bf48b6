package org.siglake.templates;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.regex.Pattern;
import org.siglake.errors.SiglakeException;

/** The name of a template within a tenant. It is also a file's name. */
public record TemplateId(@JsonValue String value) {
  private static final Pattern VALID = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,127}");

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public TemplateId {
    if (!VALID.matcher(value).matches()) {
      throw SiglakeException.invalid(
          "Invalid template id \"%s\": use 1 to 128 letters, digits, \".\", \"_\" or \"-\","
              + " starting with a letter or a digit.",
          value);
    }
  }

  @Override
  public String toString() {
    return value;
  }
}
