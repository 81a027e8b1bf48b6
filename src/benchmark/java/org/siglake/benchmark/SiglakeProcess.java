package org.siglake.benchmark;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The jar, serving one data directory on free ports. */
final class SiglakeProcess implements AutoCloseable {
  private static final Pattern ADDRESS = Pattern.compile("(?m)^ +(\\w+) +(http://\\S+)$");
  private static final List<String> FLAGS =
      List.of("--ingest-port=0", "--query-port=0", "--grpc-port=0", "--metrics-port=0");

  /** The merger looks every 5 s: once to see a file, and once more to find that it is quiet. */
  private static final Duration TWO_LOOKS = Duration.ofSeconds(11);

  private static final double IDLE_CPU_SECONDS_PER_LOOK = 0.15;

  private final Process process;
  private final Path log;
  private final Duration quietPeriod;
  private final Map<String, URI> addresses;

  /** How to start the jar. */
  record Launcher(Path jar, List<String> jvmFlags, Duration quietPeriod) {
    SiglakeProcess start(DataDirectory data) throws IOException {
      List<String> command = new ArrayList<>();
      command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
      command.addAll(jvmFlags);
      command.addAll(List.of("-jar", jar.toString(), "serve", "--data-dir=" + data.path()));
      command.addAll(FLAGS);
      command.add("--merge-quiet-secs=" + quietPeriod.toSeconds());
      Path log = Files.createDirectories(data.path()).resolveSibling(data.name() + ".log");
      ProcessBuilder builder =
          new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
      builder.environment().keySet().removeIf(name -> name.startsWith("SIGLAKE_"));
      return new SiglakeProcess(builder.start(), log, quietPeriod);
    }
  }

  private SiglakeProcess(Process process, Path log, Duration quietPeriod) throws IOException {
    this.quietPeriod = quietPeriod;
    this.process = process;
    this.log = log;
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
    await("Siglake is ready", Waiting.CLOSELY, () -> Files.readString(log).contains("\n  data "));
    this.addresses =
        ADDRESS
            .matcher(Files.readString(log))
            .results()
            .collect(Collectors.toMap(line -> line.group(1), line -> URI.create(line.group(2))));
  }

  SiglakeClient client() {
    return new SiglakeClient(addresses.get("query"), this::usage);
  }

  URI ingestAddress() {
    return addresses.get("ingest");
  }

  /** Ends when every row is committed. The last request spares it the wait for the commit timer. */
  Effort load(BodyFormat format, List<Path> bodies, int rows) {
    String route = format.siglakeRoute();
    Sender forcing = new Sender(ingestAddress().resolve(route + "?commit=force"), format);
    Effort effort =
        Effort.of(
            this::usage,
            () -> {
              int last = bodies.size() - 1;
              new Sender(ingestAddress().resolve(route), format).send(bodies.subList(0, last));
              Http.Response forced = forcing.post(bodies.get(last));
              // These say that the rows are stored, and the drain is still behind.
              if (forced.status() != 504 && forced.status() != 202) {
                forcing.requireTaken(forced);
              }
              await(
                  "Siglake has committed every row",
                  Duration.ofMillis(200),
                  () -> metric("siglake_compactor_committed_rows_total") >= rows);
            });
    client().requireCount(format.table(), rows);
    return effort;
  }

  /** Waits until the server has merged nothing and been idle for a while, which is not counted. */
  Effort settle() {
    var last =
        new Object() {
          long activeNanos = System.nanoTime();
          double merges;
          double cpuSeconds;
        };
    long start = last.activeNanos;
    Effort effort =
        Effort.of(
            this::usage,
            () ->
                await(
                    "merging has settled",
                    Waiting.LOOSELY,
                    () -> {
                      double merges = metric("siglake_compactor_merges_total");
                      double cpuSeconds = usage().cpuSeconds();
                      if (merges > last.merges
                          || cpuSeconds - last.cpuSeconds > IDLE_CPU_SECONDS_PER_LOOK) {
                        last.activeNanos = System.nanoTime();
                      }
                      last.merges = merges;
                      last.cpuSeconds = cpuSeconds;
                      return System.nanoTime() - last.activeNanos
                          > quietPeriod.plus(TWO_LOOKS).toNanos();
                    }));
    return new Effort(
        (last.activeNanos - start) / 1e9,
        effort.cpuSeconds(),
        effort.clientCpuSeconds(),
        effort.peakBytes());
  }

  /** Fails as soon as the server ends or logs an error, since the condition may then never hold. */
  void await(String what, Duration interval, Callable<Boolean> condition) {
    Waiting.until(
        what,
        interval,
        () -> {
          if (!process.isAlive() || Files.readString(log).contains(" ERROR ")) {
            throw new IllegalStateException("Siglake has failed. See " + log);
          }
          return condition.call();
        });
  }

  Usage usage() {
    return Usage.of(process.toHandle());
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().join();
  }

  private double metric(String name) {
    return Http.get(addresses.get("metrics").resolve("/metrics")).metric(name);
  }
}
