package org.siglake.datafile.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesReader;
import org.siglake.bytes.ByteBuilder;
import org.siglake.datafile.column.ColumnValues;

class DeltaEncoderTest {
  @Property(tries = 300)
  void parquetReadsBackWhatWasWritten(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    long[] times = new long[1 + random.nextInt(300)];
    int gapBits = random.nextInt(65);
    ColumnValues column = new ColumnValues(NestedField.required(1, "time", Types.LongType.get()));

    for (int i = 0; i < times.length; i++) {
      long gap = gapBits == 0 ? 0 : random.nextLong() >>> (Long.SIZE - gapBits);
      times[i] = i == 0 ? random.nextLong() : times[i - 1] + gap;
      column.addNumber(times[i]);
    }
    ByteBuilder page = new ByteBuilder();
    new DeltaEncoder(column, 0, times.length).appendTo(page);

    DeltaBinaryPackingValuesReader reader = new DeltaBinaryPackingValuesReader();
    reader.initFromPage(
        times.length, BytesInput.from(page.array(), 0, page.length()).toInputStream());

    assertThat(LongStream.generate(reader::readLong).limit(times.length).toArray())
        .isEqualTo(times);
  }
}
