package org.siglake.cli.server;

import com.google.common.base.Throwables;
import com.google.common.net.InetAddresses;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.siglake.SiglakeApplication;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.http.HttpPorts;
import org.siglake.http.Port;
import org.siglake.http.PortSettings;
import org.siglake.http.SlowClients;
import org.siglake.ingest.IngestSettings;
import org.siglake.platform.MemoryBudget;
import org.siglake.platform.Roles;
import org.siglake.platform.ServerSettings;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ssl.SslBundleRegistrar;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.grpc.server.lifecycle.GrpcServerLifecycle;

/** A running application context with the roles and settings of one command. */
public record Server(ConfigurableApplicationContext context) implements AutoCloseable {

  private static final String MAKE_ROOM =
      ". Free 30 MB of the disk, and it recovers by itself. The tables have the rows of the WAL's"
          + " lanes/*/*/committed/*.wal, so those files can go.";

  public static Server start(ServerCommand command) {
    return start(application(command));
  }

  /** The application that a command runs. A test may replace beans before it starts it. */
  public static SpringApplication application(ServerCommand command) {
    command.options().warnOfMistypedVariables();
    List<?> records = command.allSettings();
    ServerSettings settings = command.settings(ServerSettings.class);
    Optional<SslBundle> tls = TlsFiles.load(settings.tlsCert(), settings.tlsKey());
    PortChoice choice = new PortChoice(settings, command.roles());
    PortSettings ports = command.listens() ? choice.freePorts() : choice.settings();

    SpringApplication application = new SpringApplication(SiglakeApplication.class);
    application.setWebApplicationType(
        command.listens() ? WebApplicationType.SERVLET : WebApplicationType.NONE);
    application.setEnvironment(environment(command, tls));
    application.addInitializers(
        (GenericApplicationContext context) -> {
          // As singletons, which Spring does not try to bind again.
          for (Object bound : records) {
            context.getBeanFactory().registerSingleton(bound.getClass().getName(), bound);
          }
          context.registerBean(MemoryBudget.class, settings::memory);
          context.registerBean(SlowClients.class, () -> new SlowClients(settings.clientTimeout()));
          context.registerBean(PortSettings.class, () -> ports);
          tls.ifPresent(
              bundle ->
                  context.registerBean(
                      SslBundleRegistrar.class,
                      () -> bundles -> bundles.registerBundle(HttpPorts.TLS_BUNDLE, bundle)));
        });
    return application;
  }

  public static Server start(SpringApplication application) {
    try {
      return new Server(application.run());
    } catch (RuntimeException e) {
      Throwable cause = Throwables.getRootCause(e);
      boolean full = cause.toString().matches("(?s).*(SQLITE_FULL|No space left).*");
      throw cause instanceof SiglakeException explained
          ? explained
          : ErrorCode.INTERNAL.error(e, "Cannot start: %s%s", cause, full ? MAKE_ROOM : "");
    }
  }

  /** The address of each open port, by the word that its flag uses. */
  public Map<String, String> addresses() {
    String host = InetAddresses.toUriString(context.getBean(PortSettings.class).host());
    HttpPorts http = context.getBean(HttpPorts.class);
    Map<String, String> addresses = new LinkedHashMap<>();
    for (Port port : Port.values()) {
      String name = port.name().toLowerCase(Locale.ROOT);
      http.number(port)
          .ifPresent(
              number -> addresses.put(name, http.scheme(port) + "://" + host + ":" + number));
    }
    http.otlpNumber()
        .ifPresent(
            number ->
                addresses.put("otlp", http.scheme(Port.INGEST) + "://" + host + ":" + number));
    context
        .getBeanProvider(GrpcServerLifecycle.class)
        .ifAvailable(
            grpc ->
                addresses.put(
                    "grpc", http.scheme(Port.INGEST) + "://" + host + ":" + grpc.getPort()));
    return addresses;
  }

  @Override
  public void close() {
    context.close();
  }

  /**
   * Spring sees neither the variables nor the working directory, which may be another program's.
   */
  private static StandardEnvironment environment(ServerCommand command, Optional<SslBundle> tls) {
    ServerSettings settings = command.settings(ServerSettings.class);
    long maxBody = command.settings(IngestSettings.class).maxBodyBytes().toBytes();
    long maxMessage = Math.min(maxBody, Integer.MAX_VALUE);
    Map<String, Object> properties =
        new HashMap<>(
            Map.of(
                "spring.config.location", "classpath:/application.properties",
                "spring.grpc.server.enabled", command.roles().contains(Roles.INGEST),
                "spring.grpc.server.address", settings.host().getHostAddress(),
                "spring.grpc.server.port", settings.grpcPort(),
                "spring.grpc.server.inbound.message.max-size", maxMessage + "B"));
    tls.ifPresent(bundle -> properties.put("spring.grpc.server.ssl.bundle", HttpPorts.TLS_BUNDLE));
    StandardEnvironment environment = new StandardEnvironment();
    environment
        .getPropertySources()
        .remove(StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME);
    environment.getPropertySources().addFirst(new MapPropertySource("flags", properties));
    environment.setActiveProfiles(command.roles().toArray(String[]::new));
    return environment;
  }
}
