package org.siglake.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The built jar, running as a process of its own. */
public final class JarServer extends TestServer {
  public static final Path JAR = Path.of("target/siglake.jar").toAbsolutePath();
  public static final Path JAVA_HOME = Path.of(System.getProperty("java.home"));

  private static final Pattern ADDRESS = Pattern.compile("(?m)^ +(\\w+) +(http://\\S+)$");

  private final Process process;
  private final Path log;

  /** How a command that has ended went. */
  public record Run(int status, String output) {}

  /** A server that may not be ready yet. */
  public record Starting(Process process, Path log) {
    public boolean isReady() {
      return contentOf(log.toFile(), UTF_8).contains("\n  data ");
    }

    public JarServer awaitReady() throws IOException {
      try {
        await().atMost(Duration.ofMinutes(5)).until(() -> !process.isAlive() || isReady());
        assertThat(process.isAlive()).as(Files.readString(log)).isTrue();
      } catch (RuntimeException | AssertionError e) {
        process.destroyForcibly();
        throw e;
      }
      Map<String, String> addresses = new HashMap<>();
      ADDRESS
          .matcher(Files.readString(log))
          .results()
          .forEach(line -> addresses.put(line.group(1), line.group(2)));
      return new JarServer(addresses, process, log);
    }
  }

  private JarServer(Map<String, String> addresses, Process process, Path log) {
    super(addresses, () -> process.destroyForcibly().onExit().join());
    this.process = process;
    this.log = log;
  }

  /** Starts a server command in a working directory, and waits until it is ready. */
  public static JarServer launch(Path directory, String... arguments) throws IOException {
    return launch(JAVA_HOME, JAR, directory, arguments);
  }

  public static JarServer launch(Path javaHome, Path jar, Path directory, String... arguments)
      throws IOException {
    return launch(builder(javaHome, jar, directory, List.of(arguments)), directory);
  }

  /** With these variables, which are then its only source of credentials. */
  public static JarServer launch(Path directory, Map<String, String> variables, String... arguments)
      throws IOException {
    return launch(builder(directory, variables, arguments), directory);
  }

  /** Starts a server command with these words between {@code java} and it, and does not wait. */
  public static Starting begin(Path directory, List<String> program, List<String> arguments)
      throws IOException {
    return begin(builder(JAVA_HOME, program, directory, arguments), directory);
  }

  private static JarServer launch(ProcessBuilder command, Path directory) throws IOException {
    return begin(command, directory).awaitReady();
  }

  private static Starting begin(ProcessBuilder command, Path directory) throws IOException {
    command.command().addAll(FREE_PORTS);
    Path log = Files.createTempFile(scratch(directory), "server", ".log");
    return new Starting(command.redirectOutput(log.toFile()).start(), log);
  }

  /** Runs a command to its end. */
  public static Run run(Path directory, String... arguments) throws IOException {
    return run(JAVA_HOME, JAR, directory, arguments);
  }

  public static Run run(Path javaHome, Path jar, Path directory, String... arguments)
      throws IOException {
    return run(builder(javaHome, jar, directory, List.of(arguments)));
  }

  public static Run run(Path directory, Map<String, String> variables, String... arguments)
      throws IOException {
    return run(builder(directory, variables, arguments));
  }

  public static Run run(ProcessBuilder command) throws IOException {
    Process process = command.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Run(process.onExit().join().exitValue(), output);
  }

  /** Sends SIGTERM, and waits for the end. */
  public void terminate() {
    process.destroy();
    process.onExit().join();
  }

  /** Sends SIGKILL, and waits for the end. */
  public void kill() {
    close();
  }

  public long pid() {
    return process.pid();
  }

  /** The most resident memory that it has had. Linux only. */
  public long peakMebibytes() throws IOException {
    return mebibytes("VmHWM");
  }

  public long residentMebibytes() throws IOException {
    return mebibytes("VmRSS");
  }

  private long mebibytes(String figure) throws IOException {
    Matcher line =
        Pattern.compile(figure + ":\\s+(\\d+) kB")
            .matcher(Files.readString(Path.of("/proc/" + pid() + "/status")));
    assertThat(line.find()).isTrue();
    return Long.parseLong(line.group(1)) / 1024;
  }

  public String output() throws IOException {
    return Files.readString(log);
  }

  private static ProcessBuilder builder(
      Path javaHome, Path jar, Path directory, List<String> arguments) throws IOException {
    return builder(javaHome, List.of("-jar", jar.toString()), directory, arguments);
  }

  private static ProcessBuilder builder(
      Path javaHome, List<String> program, Path directory, List<String> arguments)
      throws IOException {
    List<String> command = new ArrayList<>();
    command.add(javaHome.resolve("bin/java").toString());
    // A killed server leaves Tomcat's empty directories behind.
    command.add("-Djava.io.tmpdir=" + scratch(directory));
    // The tests' credentials for S3, and the switch that keeps the SDK from asking elsewhere.
    System.getProperties().stringPropertyNames().stream()
        .filter(name -> name.startsWith("aws."))
        .forEach(name -> command.add("-D" + name + "=" + System.getProperty(name)));
    Optional.ofNullable(System.getenv("SIGLAKE_TEST_JVM_FLAG")).ifPresent(command::add);
    command.addAll(program);
    command.addAll(arguments);
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(directory.toFile()).redirectErrorStream(true);
    builder
        .environment()
        .keySet()
        .removeIf(name -> name.startsWith("SIGLAKE_") || name.endsWith("_OPTIONS"));
    return builder;
  }

  private static ProcessBuilder builder(
      Path directory, Map<String, String> variables, String... arguments) throws IOException {
    ProcessBuilder builder = builder(JAVA_HOME, JAR, directory, List.of(arguments));
    builder.command().removeIf(flag -> flag.matches("-Daws[.](accessKeyId|secretAccessKey)=.*"));
    builder.environment().keySet().removeIf(name -> name.startsWith("AWS_"));
    builder.environment().putAll(variables);
    return builder;
  }

  private static Path scratch(Path directory) throws IOException {
    return Files.createDirectories(directory.resolve("tmp"));
  }
}
