package org.siglake.settings;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Parameter;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.beans.BeanUtils;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.context.annotation.ClassPathScanningCandidateComponentProvider;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.annotation.AnnotationAwareOrderComparator;
import org.springframework.core.type.filter.AnnotationTypeFilter;
import org.springframework.util.ClassUtils;

/**
 * Finds the modules' records of settings, and binds them. That happens before there is an
 * application context: the memory limit decides on the JVM, and a wrong call gets one line, not a
 * failed start.
 */
public final class Settings {
  /** Of every record. Names are not nested, as flags are not. */
  public static final String PREFIX = "siglake";

  private static final List<Class<?>> RECORDS = scan();
  private static final Map<String, Setting> DECLARED = declare();

  private final Binder binder;

  /** The first source that has a setting wins, and the defaults come last. */
  public Settings(List<SettingSource> sources) {
    Map<String, SettingSource.Entry> defaults = new HashMap<>();
    DECLARED.forEach(
        (name, setting) ->
            setting
                .defaultText()
                .ifPresent(
                    text -> defaults.put(name, new SettingSource.Entry(List.of(text), null))));
    List<ConfigurationPropertySource> all = new ArrayList<>(sources);
    all.add(new SettingSource(defaults));
    this.binder = new Binder(all);
  }

  public static List<Class<?>> records() {
    return RECORDS;
  }

  /** Every setting by its name: those of records with an {@code @Order} first. */
  public static Map<String, Setting> declared() {
    return DECLARED;
  }

  /**
   * Reads each component, and then lets the record's constructor check them together.
   *
   * @throws InvalidSettingException if either refuses
   */
  public <T> T bind(Class<T> type) {
    try {
      return binder.bindOrCreate(PREFIX, type);
    } catch (BindException e) {
      throw NestedExceptionUtils.getRootCause(e) instanceof InvalidSettingException why ? why : e;
    }
  }

  private static List<Class<?>> scan() {
    ClassPathScanningCandidateComponentProvider scanner =
        new ClassPathScanningCandidateComponentProvider(false);
    scanner.setResourcePattern("**/*Settings.class");
    scanner.addIncludeFilter(new AnnotationTypeFilter(ConfigurationProperties.class, false));
    return scanner.findCandidateComponents("org.siglake").stream()
        .map(found -> requireNonNull(found.getBeanClassName()))
        .sorted()
        .<Class<?>>map(name -> ClassUtils.resolveClassName(name, Settings.class.getClassLoader()))
        .sorted(AnnotationAwareOrderComparator.INSTANCE)
        .toList();
  }

  private static Map<String, Setting> declare() {
    Map<String, Setting> settings = new LinkedHashMap<>();
    for (Class<?> type : RECORDS) {
      RecordComponent[] components = type.getRecordComponents();
      Parameter[] parameters = BeanUtils.getResolvableConstructor(type).getParameters();
      for (int i = 0; i < parameters.length; i++) {
        if (parameters[i].isAnnotationPresent(Flag.class)) {
          Setting setting = new Setting(components[i], parameters[i]);
          if (settings.put(setting.name(), setting) != null) {
            throw new IllegalStateException("Two settings are named " + setting.name());
          }
        }
      }
    }
    return Collections.unmodifiableMap(settings);
  }
}
