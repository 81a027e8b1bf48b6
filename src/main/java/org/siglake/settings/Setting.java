package org.siglake.settings;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Parameter;
import java.lang.reflect.RecordComponent;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.siglake.errors.SiglakeException;
import org.springframework.beans.BeanUtils;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.bind.Name;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;
import org.springframework.util.unit.DataSize;

/** One component with a {@link Flag}. */
public final class Setting {
  private static final Pattern GUARDS = Pattern.compile("(auth|oidc|tls)-.*|config");

  private final Parameter parameter;
  private final Flag flag;
  private final Class<?> itemType;

  Setting(RecordComponent component, Parameter parameter) {
    this.parameter = parameter;
    this.flag = parameter.getAnnotation(Flag.class);
    ResolvableType type = ResolvableType.forType(component.getGenericType());
    this.itemType =
        ClassUtils.resolvePrimitiveIfNecessary((isList() ? type.getGeneric() : type).toClass());
  }

  /**
   * An empty variable or key counts as unset, but not one with such a name: a missing secret must
   * not open a server.
   */
  static boolean isGuard(String name) {
    return GUARDS.matcher(name).matches();
  }

  /** The flag without its dashes in front. */
  public String name() {
    Name name = parameter.getAnnotation(Name.class);
    return name == null ? DataObjectPropertyName.toDashedForm(parameter.getName()) : name.value();
  }

  public String help() {
    return flag.help();
  }

  public String label() {
    if (itemType == Integer.class || itemType == Duration.class) {
      return flag.label().equals("TEXT") ? "N" : flag.label();
    }
    return isSwitch() ? "BOOL" : itemType == DataSize.class ? "SIZE" : flag.label();
  }

  public boolean isList() {
    return parameter.getType() == List.class;
  }

  public boolean isSwitch() {
    return itemType == Boolean.class;
  }

  public Optional<String> defaultText() {
    return Optional.ofNullable(parameter.getAnnotation(DefaultValue.class))
        .flatMap(given -> Stream.of(given.value()).findFirst());
  }

  /** Whether any of these roles and commands uses it. */
  public boolean isUsedBy(Set<String> names) {
    UsedBy users = parameter.getAnnotation(UsedBy.class);
    if (users == null) {
      users = parameter.getDeclaringExecutable().getDeclaringClass().getAnnotation(UsedBy.class);
    }
    return users == null || Stream.of(users.value()).anyMatch(names::contains);
  }

  /** The component's value for texts that a user gave. */
  Object read(SettingSource.Entry given) {
    try {
      return isList()
          ? given.texts().stream().flatMap(this::items).map(this::convert).toList()
          : convert(given.texts().get(0));
    } catch (IllegalArgumentException | SiglakeException e) {
      throw new InvalidSettingException(
          "Invalid value for option '--%s'%s: %s%s"
              .formatted(
                  name(), isList() ? " (" + label() + ")" : "", e.getMessage(), given.note()));
    }
  }

  /** A text without any item gives an empty one, so that it cannot pass for no text. */
  private Stream<String> items(String text) {
    List<String> items =
        Stream.of(text.split(flag.separator(), -1)).filter(item -> !item.isBlank()).toList();
    return items.isEmpty() ? Stream.of("") : items.stream();
  }

  private Object convert(String text) {
    Matches form = parameter.getAnnotation(Matches.class);
    if (form != null && !text.matches(form.regex())) {
      throw new IllegalArgumentException(form.otherwise().formatted(text));
    }
    if (flag.converter().length > 0) {
      return requireNonNull(BeanUtils.instantiateClass(flag.converter()[0]).convert(text));
    }
    if (itemType == Integer.class || itemType == Duration.class) {
      int number = Values.number(text, flag.min(), flag.max());
      return itemType == Duration.class ? Duration.ofSeconds(number) : number;
    }
    if (itemType == DataSize.class) {
      return flag.min() == 0 && text.equals("0") ? DataSize.ofBytes(0) : Values.size(text);
    }
    if (itemType == Path.class) {
      return Path.of(text);
    }
    // Spring converts the other types.
    return isSwitch() ? Values.bool(text) : text;
  }
}
