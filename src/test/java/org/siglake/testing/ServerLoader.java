package org.siglake.testing;

import static org.springframework.core.annotation.AnnotatedElementUtils.findMergedAnnotation;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.siglake.cli.server.Server;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.test.context.SpringBootContextLoader;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.test.context.MergedContextConfiguration;
import org.springframework.util.FileSystemUtils;

/**
 * Has Spring Boot Test start the application that the command line makes of a {@link ServerTest}.
 * Not thread-safe: each class of tests gets its own.
 */
final class ServerLoader extends SpringBootContextLoader {
  private SpringApplication application;

  @Override
  public ApplicationContext loadContext(MergedContextConfiguration config) throws Exception {
    ServerTest test = findMergedAnnotation(config.getTestClass(), ServerTest.class);
    Path directory = Files.createTempDirectory("siglake");
    List<String> arguments = TestServer.arguments(test.command(), directory, test.flags());
    application =
        test.manual()
            ? ManualServer.application(arguments, new ShiftedClock())
            : Commands.application(arguments);
    // The flags have been read, and are no properties of Spring's.
    application.setAddCommandLineProperties(false);
    // Registered before any bean, so it runs after the last has closed.
    application.addInitializers(
        (GenericApplicationContext context) ->
            context
                .getDefaultListableBeanFactory()
                .registerDisposableBean(
                    "dataDirectory", () -> FileSystemUtils.deleteRecursively(directory)));

    Server server = new Server((ConfigurableApplicationContext) super.loadContext(config));
    TestServer client = test.manual() ? new ManualServer(server) : new TestServer(server);
    server.context().getBeanFactory().registerSingleton("testServer", client);
    return server.context();
  }

  @Override
  protected SpringApplication getSpringApplication() {
    return application;
  }
}
