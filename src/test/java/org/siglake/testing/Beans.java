package org.siglake.testing;

import java.util.stream.Stream;
import org.siglake.SiglakeApplication;
import org.siglake.platform.Roles;
import org.siglake.settings.Settings;
import org.springframework.beans.factory.annotation.AutowiredAnnotationBeanPostProcessor;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.ClassPathBeanDefinitionScanner;
import org.springframework.context.annotation.ConfigurationClassPostProcessor;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.type.filter.AnnotationTypeFilter;

/**
 * The beans of one process with every role, from the application's own definitions, in a few
 * milliseconds. Each is made when it is first asked for. Nothing is started or closed: no port
 * opens, no schedule runs, and to drop it is to kill the process.
 */
public final class Beans {
  private static final BeanDefinitionRegistry DEFINITIONS = scan();

  private final DefaultListableBeanFactory factory = new DefaultListableBeanFactory();
  private final String[] settings;

  private Beans(String[] settings) {
    this.settings = settings;
    AutowiredAnnotationBeanPostProcessor constructors = new AutowiredAnnotationBeanPostProcessor();
    constructors.setBeanFactory(factory);
    factory.addBeanPostProcessor(constructors);
    Settings.records().forEach(this::bind);
  }

  /** With the defaults, but for these settings, each as NAME=VALUE. */
  public static Beans of(String... settings) {
    Beans beans = new Beans(settings);
    for (String name : DEFINITIONS.getBeanDefinitionNames()) {
      beans.factory.registerBeanDefinition(name, DEFINITIONS.getBeanDefinition(name));
    }
    beans.factory.freezeConfiguration();
    return beans;
  }

  /** The same beans, with more settings for what {@link #fresh} makes. */
  public Beans with(String... more) {
    Beans child =
        new Beans(Stream.concat(Stream.of(settings), Stream.of(more)).toArray(String[]::new));
    child.factory.setParentBeanFactory(factory);
    return child;
  }

  /** Has an object stand in for the bean of its type, in whatever is made from now on. */
  public <T> Beans given(Class<T> type, T bean) {
    RootBeanDefinition definition = new RootBeanDefinition(type, () -> bean);
    definition.setPrimary(true);
    factory.registerBeanDefinition("given " + type.getName(), definition);
    return this;
  }

  public <T> T get(Class<T> type) {
    return factory.getBean(type);
  }

  /** A new object with nothing remembered, whose constructor is given the beans. */
  public <T> T fresh(Class<T> type) {
    return factory.createBean(type);
  }

  private <T> void bind(Class<T> record) {
    factory.registerBeanDefinition(
        record.getName(), new RootBeanDefinition(record, () -> TestSettings.of(record, settings)));
  }

  private static BeanDefinitionRegistry scan() {
    StandardEnvironment roles = new StandardEnvironment();
    roles.setActiveProfiles(Roles.INGEST, Roles.COMPACTOR, Roles.QUERY);
    BeanDefinitionRegistry registry = new DefaultListableBeanFactory();
    ClassPathBeanDefinitionScanner scanner =
        new ClassPathBeanDefinitionScanner(registry, true, roles);
    scanner.setIncludeAnnotationConfig(false);
    // It would bring all of Spring Boot's own beans.
    scanner.addExcludeFilter(new AnnotationTypeFilter(SpringBootApplication.class));
    scanner.scan(SiglakeApplication.class.getPackageName());
    ConfigurationClassPostProcessor beanMethods = new ConfigurationClassPostProcessor();
    beanMethods.setEnvironment(roles);
    beanMethods.postProcessBeanDefinitionRegistry(registry);
    return registry;
  }
}
