package org.siglake.settings;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.core.convert.converter.Converter;

/**
 * Makes a setting of a component of a {@code @ConfigurationProperties} record, whose name must end
 * in "Settings". The setting gets a flag, a variable and a key in the file of {@code --config}.
 *
 * <p>Its name is the component's, with dashes, or that of {@code @Name}; {@code @DefaultValue} has
 * its default as a user would write it. A {@code List} may be repeated. A component without this
 * annotation that has the name of another module's setting gets that setting's value.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.PARAMETER)
public @interface Flag {
  String help();

  /** What the help calls the value, if it is not a number, a size or a switch. */
  String label() default "TEXT";

  /** The least number, seconds or bytes. */
  int min() default 1;

  /** The greatest number or seconds. */
  int max() default Integer.MAX_VALUE;

  /**
   * Reads a value whose type does not say how. It refuses one with an exception whose message is
   * for the user, and so repeats no secret.
   */
  Class<? extends Converter<String, ?>>[] converter() default {};

  /** The pattern between the items of a list that are given as one text. */
  String separator() default ",";
}
