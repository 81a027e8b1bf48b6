package org.siglake.jar;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import org.siglake.cli.Main;
import org.siglake.testing.JarServer;
import org.springframework.util.FileSystemUtils;

/**
 * The built jar's own classes and libraries, laid out for the cheapest start. The JVM can keep an
 * archive of loaded classes only for plain jars, not for those within another.
 */
final class UnpackedJar {
  private static final List<String> FLAGS =
      List.of(
          "-Xmx1g",
          "-Xmn128m",
          "-XX:+UseSerialGC",
          "-XX:TieredStopAtLevel=1",
          "-XX:+UnlockDiagnosticVMOptions",
          "-XX:-BytecodeVerificationRemote",
          "-XX:-UsePerfData",
          "-Xlog:disable",
          "--add-opens=java.base/java.nio=ALL-UNNAMED");

  private final Path archive;
  private final String classPath;

  UnpackedJar(Path directory) throws IOException {
    try (FileSystem jar = FileSystems.newFileSystem(JarServer.JAR)) {
      FileSystemUtils.copyRecursively(jar.getPath("/BOOT-INF"), directory);
    }
    String own = directory.resolve("siglake.jar").toString();
    String[] pack = {"-c0Mf", own, "-C", directory.resolve("classes").toString(), "."};
    assertThat(ToolProvider.findFirst("jar").orElseThrow().run(System.out, System.err, pack))
        .isZero();

    List<String> jars = new ArrayList<>(List.of(own));
    Pattern.compile("lib/[^\"]+")
        .matcher(Files.readString(directory.resolve("classpath.idx")))
        .results()
        .forEach(library -> jars.add(directory.resolve(library.group()).toString()));
    classPath = String.join(File.pathSeparator, jars);
    archive = directory.resolve("classes.jsa");
  }

  /** What to give {@code java}. The first process that exits in good order writes the archive. */
  List<String> program() {
    List<String> words = new ArrayList<>(FLAGS);
    words.add(
        (Files.exists(archive) ? "-XX:SharedArchiveFile=" : "-XX:ArchiveClassesAtExit=") + archive);
    words.addAll(List.of("-cp", classPath, Main.class.getName()));
    return words;
  }
}
