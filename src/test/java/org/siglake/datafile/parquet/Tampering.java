package org.siglake.datafile.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.siglake.datafile.accelerator.Accelerator;
import org.siglake.datafile.accelerator.AcceleratorDirectory;

/** Spoils the accelerators of a data file, and leaves its rows and its size as they are. */
public final class Tampering {
  private Tampering() {}

  /** Makes them look as a later release might have written them. */
  public static void makeUnknown(Path file) throws IOException {
    String bytes = Files.readString(file, ISO_8859_1);
    assertThat(bytes).contains("siglake.accelerators.v1");
    String changed = bytes.replace("siglake.accelerators.v1", "siglake.accelerators.v9");
    byte[] content = changed.getBytes(ISO_8859_1);
    int length = Footer.littleEndian(content).getInt(content.length - 8);
    int footer = content.length - 8 - length;
    Footer.littleEndian(content).putInt(footer - 4, FooterChecksum.of(content, footer, length));
    Files.write(file, content);
  }

  /** Flips a bit in about half of their pieces. */
  public static void damage(Path file, Random random) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    try (RangeReader ranges =
        new RangeReader(org.apache.iceberg.Files.localInput(file.toFile()), bytes.length)) {
      for (Accelerator one :
          AcceleratorDirectory.read(Footer.read(ranges).properties(), ranges)
              .orElseThrow()
              .accelerators()) {
        int offset = (int) one.offset();
        for (int piece = 0; piece < one.pieces(); piece++) {
          int size = one.sizes()[one.sizes().length == 1 ? 0 : piece];
          if (random.nextBoolean()) {
            bytes[offset + random.nextInt(size)] ^= (byte) (1 << random.nextInt(8));
          }
          offset += size;
        }
      }
    }
    Files.write(file, bytes);
  }
}
