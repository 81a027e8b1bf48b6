package org.siglake.datafile;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesReader;

class TimeDeltasTest {
  @Property(tries = 300, seed = "7")
  void parquetReadsBackWhatWasWritten(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    long[] times = new long[1 + random.nextInt(300)];
    int gapBits = random.nextInt(65);
    TimeDeltas writer = new TimeDeltas();
    for (int i = 0; i < times.length; i++) {
      long gap = gapBits == 0 ? 0 : random.nextLong() >>> (Long.SIZE - gapBits);
      times[i] = i == 0 ? random.nextLong() : times[i - 1] + gap;
      writer.writeLong(times[i]);
    }

    DeltaBinaryPackingValuesReader reader = new DeltaBinaryPackingValuesReader();
    reader.initFromPage(times.length, writer.getBytes().toInputStream());

    assertThat(LongStream.generate(reader::readLong).limit(times.length).toArray())
        .isEqualTo(times);
  }
}
