package org.siglake.datafile.accelerator;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.siglake.datafile.parquet.Footer;
import org.siglake.datafile.parquet.FooterChecksum;
import org.siglake.datafile.parquet.RangeReader;
import tools.jackson.databind.json.JsonMapper;

/** Makes copies of a data file in which one accelerator, or their directory, has been edited. */
public final class Forgery {
  private static final int TAIL_BYTES = 8;

  private final byte[] file;
  private final int footerStart;
  private final AcceleratorDirectory directory;

  /** What an edit is made to. */
  public enum Layer {
    /** The bytes as they are stored, so that their checksum no longer fits. */
    STORED,
    /** What the checksum covers, which is then made right. */
    CHECKED,
    /** What the reader finds once it has decompressed them, if they are compressed. */
    PLAIN
  }

  public Forgery(byte[] file) throws IOException {
    this.file = file;
    int tail = file.length - TAIL_BYTES;
    footerStart = tail - Footer.littleEndian(file).getInt(tail);
    try (RangeReader ranges = ranges()) {
      directory = AcceleratorDirectory.read(Footer.read(ranges).properties(), ranges).orElseThrow();
    }
  }

  /** The field id of each accelerator's column. */
  public List<Integer> columns() {
    return directory.accelerators().stream().map(Accelerator::fieldId).toList();
  }

  /** Edits one of its pieces, counted round. */
  public byte[] withAccelerator(
      int number, int pieceNumber, Layer layer, UnaryOperator<byte[]> edit) throws IOException {
    List<Accelerator> all = new ArrayList<>(directory.accelerators());
    Accelerator old = all.get(number);
    ByteArrayOutputStream pieces = new ByteArrayOutputStream();
    int[] sizes = new int[old.pieces()];
    try (RangeReader ranges = ranges()) {
      for (int i = 0; i < sizes.length; i++) {
        byte[] piece =
            i == pieceNumber % sizes.length
                ? edit(old.read(i, ranges), layer, edit)
                : old.read(i, ranges);
        sizes[i] = piece.length;
        pieces.write(piece);
      }
    }
    all.set(
        number,
        new Accelerator(
            old.kind(), old.rowGroup(), old.fieldId(), footerStart, sizes.length, sizes));
    return assemble(
        pieces.toByteArray(),
        stored(
            new AcceleratorDirectory(
                directory.search(), directory.javaVersion(), directory.attributeColumns(), all)));
  }

  public byte[] withDirectory(Layer layer, UnaryOperator<byte[]> edit) throws IOException {
    return assemble(new byte[0], edit(stored(directory), layer, edit));
  }

  private static byte[] stored(AcceleratorDirectory directory) {
    return ChecksummedBlocks.compress(JsonMapper.shared().writeValueAsBytes(directory));
  }

  private static byte[] edit(byte[] piece, Layer layer, UnaryOperator<byte[]> edit)
      throws IOException {
    if (layer == Layer.STORED) {
      return edit.apply(piece);
    }
    return layer == Layer.PLAIN && Footer.littleEndian(piece).getInt() == Zstd.magicNumber()
        ? ChecksummedBlocks.compress(edit.apply(ChecksummedBlocks.decompress(piece)))
        : ChecksummedBlocks.seal(
            edit.apply(Arrays.copyOf(piece, piece.length - ChecksummedBlocks.CHECKSUM_BYTES)));
  }

  /** Puts a piece and a directory where the footer was, and then a footer that names them. */
  private byte[] assemble(byte[] piece, byte[] newDirectory) throws IOException {
    FileMetaData footer =
        Util.readFileMetaData(
            new ByteArrayInputStream(file, footerStart, file.length - footerStart));
    footer.getKey_value_metadata().stream()
        .filter(entry -> entry.key.equals(AcceleratorDirectory.KEY))
        .forEach(entry -> entry.setValue((footerStart + piece.length) + " " + newDirectory.length));
    ByteArrayOutputStream copy = new ByteArrayOutputStream();
    copy.write(file, 0, footerStart);
    copy.write(piece);
    copy.write(newDirectory);
    int start = copy.size();
    Util.writeFileMetaData(footer, copy);
    int length = copy.size() - start;
    copy.write(
        Footer.littleEndian(new byte[TAIL_BYTES])
            .putInt(length)
            .put("PAR1".getBytes(US_ASCII))
            .array());
    return FooterChecksum.addTo(copy.toByteArray(), 0, chunks -> List.of());
  }

  private RangeReader ranges() {
    return new RangeReader(new InMemoryInputFile(file), file.length);
  }
}
