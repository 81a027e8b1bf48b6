package org.siglake.datafile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.PrimitiveIterator;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.siglake.mapping.mapper.MappedRows;
import org.siglake.mapping.sender.Level;
import org.siglake.mapping.sender.LevelDetector;

/**
 * Gives batches their {@linkplain HiddenColumn hidden columns}. Each method takes its batch over,
 * also if it fails.
 */
public final class HiddenValues {
  private static final Map<Level, byte[]> NAMES =
      new EnumMap<>(Maps.toMap(List.of(Level.values()), level -> level.toString().getBytes(UTF_8)));

  private HiddenValues() {}

  /**
   * Completes rows that have just been mapped.
   *
   * @param seqs one for each row that went into the mapping, rejected or not
   */
  public static MappedRows addTo(
      MappedRows mapped, long[] seqs, LevelDetector detector, BufferAllocator allocator) {
    BitSet rejected = new BitSet();
    mapped.rejections().forEach(rejection -> rejected.set(rejection.position()));
    PrimitiveIterator.OfLong kept =
        IntStream.range(0, seqs.length)
            .filter(row -> !rejected.get(row))
            .mapToLong(row -> seqs[row])
            .iterator();
    VectorSchemaRoot numbered = withSeqs(mapped.columns(), kept::nextLong, allocator);
    return new MappedRows(
        withLevels(numbered, detector, allocator), mapped.rejections(), mapped.misfits());
  }

  public static VectorSchemaRoot withLevels(
      VectorSchemaRoot batch, LevelDetector detector, BufferAllocator allocator) {
    VarCharVector levels = new VarCharVector(HiddenColumn.LEVEL.field().name(), allocator);
    return with(
        batch,
        levels,
        () -> {
          levels.setInitialCapacity(batch.getRowCount(), Long.BYTES);
          Level[] detected = detector.detect(batch);
          for (int row = 0; row < detected.length; row++) {
            levels.setSafe(row, requireNonNull(NAMES.get(detected[row])));
          }
        });
  }

  static VectorSchemaRoot withSeqs(
      VectorSchemaRoot batch, LongSupplier next, BufferAllocator allocator) {
    BigIntVector seqs = new BigIntVector(HiddenColumn.SEQ.field().name(), allocator);
    return with(
        batch,
        seqs,
        () -> {
          seqs.allocateNew(batch.getRowCount());
          for (int row = 0; row < batch.getRowCount(); row++) {
            seqs.set(row, next.getAsLong());
          }
        });
  }

  private static VectorSchemaRoot with(VectorSchemaRoot batch, FieldVector column, Runnable fill) {
    List<FieldVector> columns = new ArrayList<>(batch.getFieldVectors());
    columns.add(column);
    try {
      fill.run();
      column.setValueCount(batch.getRowCount());
      return new VectorSchemaRoot(columns);
    } catch (RuntimeException | OutOfMemoryError e) {
      columns.forEach(FieldVector::close);
      throw e;
    }
  }
}
