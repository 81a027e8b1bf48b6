package org.siglake.datafile.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.junit.jupiter.api.Test;
import org.siglake.mapping.AttributeStatistics;
import org.siglake.mapping.DocMapping;

class AttributeSampleTest {
  @Test
  void lastRowsCountAsTheFirstDoHoweverLargeTheyAre() {
    AttributeSample sample = new AttributeSample();
    try (BufferAllocator allocator = new RootAllocator();
        VarCharVector attributes = new VarCharVector(DocMapping.ATTRIBUTES, allocator)) {
      for (int row = 0; row < AttributeSample.ROWS; row++) {
        String key = row < AttributeSample.ROWS / 2 ? "early" : "late";
        attributes.setSafe(
            row, "{\"%s\":1,\"text\":\"%s\"}".formatted(key, "x".repeat(8000)).getBytes(UTF_8));
      }
      attributes.setValueCount(AttributeSample.ROWS);
      VectorSchemaRoot batch = VectorSchemaRoot.of(attributes);
      IntStream.range(0, AttributeSample.ROWS).forEach(row -> sample.add(batch, row));
    }

    assertThat(sample.statistics().inAtLeast(45))
        .extracting(AttributeStatistics.Attribute::name)
        .contains("early", "late");
  }
}
