package org.siglake.cli.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.github.luben.zstd.util.Native;
import com.google.common.base.Throwables;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import org.apache.avro.file.CodecFactory;
import org.siglake.platform.Roles;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.sqlite.SQLiteJDBCLoader;

/**
 * Loads the native libraries, and deletes the copies that they unpack into {@code java.io.tmpdir}.
 * They would do so only at an orderly exit, so a server that is killed again and again would fill
 * the disk. A library that is loaded needs its file no more.
 */
public final class NativeLibraries {
  private static final Logger LOG = LoggerFactory.getLogger(NativeLibraries.class);
  private static final String COPIES =
      "{libduckdb_java*.so,libzstd-jni-*.so,sqlite-*-libsqlitejdbc.so*,snappy-*-libsnappyjava.so}";
  private static final Path MAPPED_FILES = Path.of("/proc/self/maps");

  /** By this age a copy has been loaded, or its process was killed while it unpacked it. */
  private static final Duration SETTLED = Duration.ofMinutes(1);

  private NativeLibraries() {}

  public static void load(Set<String> roles) {
    Path directory = Path.of(System.getProperty("java.io.tmpdir"));
    try {
      // First too, as they may be what has filled the disk.
      deleteCopies(directory);
      SQLiteJDBCLoader.initialize();
      Native.load();
      // Avro loads Snappy along with its other codecs.
      CodecFactory.nullCodec();
      if (roles.contains(Roles.QUERY) || roles.contains(Roles.COMPACTOR)) {
        Class.forName("org.duckdb.DuckDBNative");
      }
      deleteCopies(directory);
    } catch (Exception | LinkageError e) {
      LOG.warn(
          "Cannot load the native libraries from {}. java.io.tmpdir must have room, and allow"
              + " programs to run. ({})",
          directory,
          Throwables.getRootCause(e).toString());
    }
  }

  private static void deleteCopies(Path directory) throws IOException {
    String loaded = mappedFiles();
    long settled = Instant.now().minus(SETTLED).toEpochMilli();
    try (DirectoryStream<Path> copies = Files.newDirectoryStream(directory, COPIES)) {
      for (Path copy : copies) {
        // SQLite's copy has a companion.
        String library = copy.getFileName().toString().replace(".lck", "");
        boolean spent = loaded.contains(library) || copy.toFile().lastModified() < settled;
        if (spent && !copy.toFile().delete()) {
          LOG.debug("{} is another user's, or has just been deleted", copy);
        }
      }
    }
  }

  /** Linux's list of what this process has mapped, or nothing on another system. */
  static String mappedFiles() {
    try {
      return Files.readString(MAPPED_FILES, ISO_8859_1);
    } catch (IOException noProc) {
      return "";
    }
  }
}
