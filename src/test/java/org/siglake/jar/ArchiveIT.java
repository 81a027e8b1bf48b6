package org.siglake.jar;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Iterables;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.siglake.testing.JarServer;

/** The archive, unpacked outside the checkout, on each JDK and for a user who is not root. */
@Tag("services")
class ArchiveIT {
  private static final boolean ROOT = System.getProperty("user.name").equals("root");

  @ParameterizedTest
  @MethodSource("org.siglake.jar.StandaloneJarIT#javaHomes")
  void importsALogAndFindsItsLineAlsoOnceItsClassesAreShared(Path jdk, @TempDir Path home)
      throws Exception {
    unpack(jdk, home);
    Files.writeString(
        home.resolve("app.log"),
        "2026-03-01 10:00:00 ERROR disk is full\n2026-03-01 10:00:01 INFO all is well\n");
    try (JarServer server = serve(jdk, home, "--config siglake-*/config/siglake.yaml")) {
      String search = "./siglake search --endpoint " + server.queryUrl() + " disk";
      run(
          jdk,
          home,
          "./siglake import app.log --index app --endpoint %s --query-endpoint %s"
              .formatted(server.ingestUrl(), server.queryUrl()));
      String first = run(jdk, home, search);
      await()
          .atMost(Duration.ofMinutes(2))
          .until(() -> run(jdk, home, "ls .cache/siglake").matches("(?s).*search-[-0-9]+\\.jsa.*"));

      assertThat(first).contains("disk is full").doesNotContain("all is well");
      assertThat(run(jdk, home, search)).isEqualTo(first);
      assertThat(
              run(
                  jdk,
                  home,
                  "JDK_JAVA_OPTIONS=-Xlog:class+load:file=loaded "
                      + search
                      + " && grep 'org.siglake.cli.Main ' loaded"))
          .contains("shared objects file");
      assertThat(
              run(
                  jdk,
                  home,
                  "PATH=$PWD:$PATH && . siglake-*/completion/siglake.bash && complete -p siglake"))
          .contains("_complete_siglake");
    }
    awaitArchiving(jdk, home);
  }

  @Test
  void remembersTheTuningOfAServerOnlyWhileItFits(@TempDir Path home) throws Exception {
    unpack(JarServer.JAVA_HOME, home);

    List<String> first = flagsOfAServer(home, "1GiB");
    List<String> second = flagsOfAServer(home, "1GiB");
    List<String> larger = flagsOfAServer(home, "2GiB");

    String relaunched = "-Dsiglake.tuned=true";
    assertThat(first).contains(relaunched);
    assertThat(second).doesNotContain(relaunched);
    assertThat(heaps(second)).hasSize(1).isEqualTo(heaps(first));
    assertThat(heaps(larger)).hasSize(1).isNotEqualTo(heaps(first));

    run(JarServer.JAVA_HOME, home, "truncate -s 0 .cache/siglake/serve-*.flags");
    assertThat(heaps(flagsOfAServer(home, "1GiB"))).isEqualTo(heaps(first));
    run(JarServer.JAVA_HOME, home, "echo --of-another-jdk | tee -a .cache/siglake/serve-*.flags");
    assertThat(heaps(flagsOfAServer(home, "1GiB"))).isEqualTo(heaps(first));
    awaitArchiving(JarServer.JAVA_HOME, home);
  }

  private static List<String> flagsOfAServer(Path home, String memory) throws Exception {
    try (JarServer server = serve(JarServer.JAVA_HOME, home, "--memory-limit=" + memory)) {
      return List.of(ProcessHandle.of(server.pid()).orElseThrow().info().arguments().orElseThrow());
    }
  }

  private static List<String> heaps(List<String> flags) {
    return flags.stream().filter(flag -> flag.startsWith("-Xmx")).toList();
  }

  private static void unpack(Path jdk, Path home) throws Exception {
    Files.setPosixFilePermissions(home, PosixFilePermissions.fromString("rwxrwxrwx"));
    Files.copy(archive(), home.resolve("siglake.tar.gz"));
    run(jdk, home, "tar -xzf siglake.tar.gz && ln -s siglake-*/bin/siglake siglake");
  }

  private static JarServer serve(Path jdk, Path home, String flags) throws IOException {
    Path log = home.resolve("server.log");
    String script =
        "exec ./siglake serve --data-dir=data --ingest-port=0 --query-port=0 --grpc-port=0 --metrics-port=0 "
            + flags;
    return new JarServer.Starting(
            shell(jdk, home, script).redirectOutput(log.toFile()).start(), log)
        .awaitReady();
  }

  /** It goes on in the background, in a directory that is about to be deleted. */
  private static void awaitArchiving(Path jdk, Path home) {
    await()
        .atMost(Duration.ofMinutes(2))
        .until(() -> !run(jdk, home, "ls .cache/siglake").contains(".list"));
  }

  static Path archive() throws IOException {
    try (DirectoryStream<Path> archives =
        Files.newDirectoryStream(Path.of("target"), "siglake-*.tar.gz")) {
      return Iterables.getOnlyElement(archives);
    }
  }

  private static String run(Path jdk, Path home, String script) throws Exception {
    Process process = shell(jdk, home, script).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }

  private static ProcessBuilder shell(Path jdk, Path home, String script) {
    List<String> command =
        new ArrayList<>(
            ROOT
                ? List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups")
                : List.of());
    command.addAll(List.of("bash", "-c", script));
    ProcessBuilder shell =
        new ProcessBuilder(command).directory(home.toFile()).redirectErrorStream(true);
    shell.environment().clear();
    shell
        .environment()
        .putAll(
            Map.of("PATH", "/usr/bin:/bin", "HOME", home.toString(), "JAVA_HOME", jdk.toString()));
    return shell;
  }
}
