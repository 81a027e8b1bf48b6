package org.siglake.freshness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.siglake.errors.SiglakeException;
import org.siglake.storage.Disk;

/**
 * The last commit whose rows a subscriber has had. In its file it is one line: {@code
 * siglake-subscription 1 TABLE-UUID SEQUENCE}.
 */
public record SubscriptionCursor(String tableUuid, long sequence) {
  private static final String HEADING = "siglake-subscription 1 ";
  private static final Pattern LINE = Pattern.compile(HEADING + "(\\S+) ([0-9]{1,18})\\s*");
  private static final int ENOUGH_BYTES = 256;

  /** Returns nothing if there is no such file. */
  public static Optional<SubscriptionCursor> read(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      Matcher line = LINE.matcher(new String(in.readNBytes(ENOUGH_BYTES), UTF_8));
      if (!line.matches()) {
        throw SiglakeException.invalid(
            "%s is not a cursor that this release wrote. Name another --cursor-file.", file);
      }
      return Optional.of(new SubscriptionCursor(line.group(1), Long.parseLong(line.group(2))));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  public void write(Disk disk, Path file) throws IOException {
    disk.replace(file, (HEADING + tableUuid + " " + sequence + "\n").getBytes(UTF_8));
  }
}
