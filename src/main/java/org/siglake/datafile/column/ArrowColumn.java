package org.siglake.datafile.column;

import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.BitVectorHelper;
import org.apache.arrow.vector.FieldVector;

/**
 * The buffers of an Arrow vector. A loop over them has none of the calls through an interface that
 * each of the vector's own methods is.
 *
 * @param offsets those of a vector of texts or bytes, and else of no meaning
 * @param bits whether each value is one bit
 */
public record ArrowColumn(ArrowBuf validity, ArrowBuf offsets, ArrowBuf data, boolean bits) {
  public static ArrowColumn of(FieldVector vector) {
    ArrowBuf data = vector.getDataBuffer();
    return new ArrowColumn(
        vector.getValidityBuffer(),
        vector instanceof BaseVariableWidthVector ? vector.getOffsetBuffer() : data,
        data,
        vector instanceof BitVector);
  }

  boolean isNull(int row) {
    return BitVectorHelper.get(validity, row) == 0;
  }

  long number(int row) {
    return bits ? BitVectorHelper.get(data, row) : data.getLong((long) row * Long.BYTES);
  }

  int start(int row) {
    return offsets.getInt((long) row * Integer.BYTES);
  }

  public int length(int row) {
    return start(row + 1) - start(row);
  }
}
