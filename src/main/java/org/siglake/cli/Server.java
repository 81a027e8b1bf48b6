package org.siglake.cli;

import com.google.common.base.Throwables;
import com.google.common.net.InetAddresses;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.siglake.SiglakeApplication;
import org.siglake.audit.AuditSettings;
import org.siglake.compaction.DrainSettings;
import org.siglake.compaction.MergeSettings;
import org.siglake.compaction.PromotionSettings;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.freshness.BufferLimits;
import org.siglake.freshness.FreshnessSettings;
import org.siglake.http.HttpPorts;
import org.siglake.http.Port;
import org.siglake.http.PortSettings;
import org.siglake.http.SlowClients;
import org.siglake.ingest.ContentSettings;
import org.siglake.ingest.FlowSettings;
import org.siglake.ingest.IngestSettings;
import org.siglake.mapping.FieldLimit;
import org.siglake.mapping.MappingSettings;
import org.siglake.platform.MemoryBudget;
import org.siglake.platform.Roles;
import org.siglake.query.QuerySettings;
import org.siglake.retention.RetentionSettings;
import org.siglake.sql.SqlSettings;
import org.siglake.storage.Disk;
import org.siglake.storage.ScratchDirectory;
import org.siglake.storage.StorageSettings;
import org.siglake.table.TableSettings;
import org.siglake.templates.TemplateSettings;
import org.siglake.tenancy.AllowedHosts;
import org.siglake.tenancy.IdentitySettings;
import org.siglake.wal.WalPolicy;
import org.siglake.wal.WalSettings;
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
record Server(ConfigurableApplicationContext context) implements AutoCloseable {

  private static final String MAKE_ROOM =
      ". Free 30 MB of the disk, and it recovers by itself. The tables have the rows of the WAL's"
          + " lanes/*/*/committed/*.wal, so those files can go.";

  static Server start(ServerCommand command) {
    return start(command, context -> {});
  }

  /** The seam may replace beans, such as the clock and the disk. */
  static Server start(ServerCommand command, Consumer<GenericApplicationContext> seam) {
    MistypedVariables.warn(command.spec.commandLine());
    RetentionSettings retention =
        command.retention.settings(command.spec.commandLine(), command.queries);
    IdentitySettings identity = command.identity.settings(command.spec.commandLine());
    TableSettings tables = command.tables.settings(command.memory(), command.spec.commandLine());
    Optional<SslBundle> tls = command.tls.bundle(command.spec.commandLine());
    PortSettings ports =
        command.listens()
            ? command.network.freePorts(command.roles())
            : command.network.settings(command.roles());
    SpringApplication application = new SpringApplication(SiglakeApplication.class);
    application.setWebApplicationType(
        command.listens() ? WebApplicationType.SERVLET : WebApplicationType.NONE);
    application.setEnvironment(environment(command, tls));
    application.addInitializers(
        (GenericApplicationContext context) -> {
          context.registerBean(IdentitySettings.class, () -> identity);
          context.registerBean(TableSettings.class, () -> tables);
          context.registerBean(PortSettings.class, () -> ports);
          tls.ifPresent(
              bundle ->
                  context.registerBean(
                      SslBundleRegistrar.class,
                      () -> bundles -> bundles.registerBundle(HttpPorts.TLS_BUNDLE, bundle)));
          context.registerBean(RetentionSettings.class, () -> retention);
          registerSettings(command, context);
          seam.accept(context);
        });
    try {
      return new Server(application.run());
    } catch (RuntimeException e) {
      Throwable cause = Throwables.getRootCause(e);
      boolean full = cause.toString().matches("(?s).*(SQLITE_FULL|No space left).*");
      throw cause instanceof SiglakeException explained
          ? explained
          : new SiglakeException(
              ErrorCode.INTERNAL, "Cannot start: " + cause + (full ? MAKE_ROOM : ""), e);
    }
  }

  /** The address of each open port, by the word that its flag uses. */
  Map<String, String> addresses() {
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

  private static void registerSettings(ServerCommand command, GenericApplicationContext context) {
    context.registerBean(MemoryBudget.class, command::memory);
    context.registerBean(AllowedHosts.class, command.identity::allowedHosts);
    context.registerBean(TemplateSettings.class, command.templates::settings);
    context.registerBean(StorageSettings.class, command.storage::settings);
    context.registerBean(WalSettings.class, () -> command.tuning.wal(command.walDirectory()));
    context.registerBean(WalPolicy.class, command.tuning::walPolicy);
    context.registerBean(IngestSettings.class, command.limits::ingest);
    context.registerBean(ContentSettings.class, command.limits::content);
    context.registerBean(FlowSettings.class, command.flow::ingest);
    context.registerBean(FieldLimit.class, command.flow::fields);
    context.registerBean(BufferLimits.class, command.flow::buffer);
    context.registerBean(SlowClients.class, () -> new SlowClients(command.flow.clientTimeout()));
    context.registerBean(MappingSettings.class, command.tuning::mapping);
    context.registerBean(DrainSettings.class, command.tuning::drain);
    context.registerBean(MergeSettings.class, command.tables::merge);
    context.registerBean(PromotionSettings.class, command.tables::promotion);
    context.registerBean(FreshnessSettings.class, command::freshness);
    if (command.roles().contains(Roles.QUERY)) {
      context.registerBean(QuerySettings.class, command.queries::settings);
      context.registerBean(AuditSettings.class, command.queries::audit);
    }
    if (command.roles().contains(Roles.QUERY) || command.roles().contains(Roles.COMPACTOR)) {
      context.registerBean(ScratchDirectory.class, () -> spillDirectory(command, context));
      context.registerBean(
          SqlSettings.class,
          () ->
              command.limits.sql(
                  context.getBean(ScratchDirectory.class).path(), command.trino.address()));
    }
  }

  private static ScratchDirectory spillDirectory(
      ServerCommand command, GenericApplicationContext context) {
    try {
      return ScratchDirectory.claim(context.getBean(Disk.class), command.storage.spill());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Spring sees neither the variables nor the working directory, which may be another program's.
   */
  private static StandardEnvironment environment(ServerCommand command, Optional<SslBundle> tls) {
    InetAddress host = command.network.settings(command.roles()).host();
    long maxMessage = Math.min(command.limits.ingest().maxBodyBytes().toBytes(), Integer.MAX_VALUE);
    Map<String, Object> properties =
        new HashMap<>(
            Map.of(
                "spring.config.location", "classpath:/application.properties",
                "spring.grpc.server.enabled", command.roles().contains(Roles.INGEST),
                "spring.grpc.server.address", host.getHostAddress(),
                "spring.grpc.server.port", command.network.grpcPort(),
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
