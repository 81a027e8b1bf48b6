package org.siglake.datafile.accelerator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.lucene.util.BytesRef;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.siglake.datafile.parquet.RangeReader;
import org.siglake.testing.Seeds;

class TokenFilterTest {
  @ParameterizedTest
  @CsvSource({"1, 0", "60, 3", "2048, 900", "2049, 40", "65536, 3000"})
  void namesEveryBlockThatHasATokenAndHardlyAnyOther(int rows, int tokensInABlock)
      throws IOException {
    Random random = Seeds.random();
    TokenFilter filter = new TokenFilter(Long.MAX_VALUE);
    Map<String, Integer> firstRows = new HashMap<>();
    for (int row = 0; row < rows; row += TokenFilter.BLOCK_ROWS) {
      for (int i = 0; i < tokensInABlock; i++) {
        String token = Long.toHexString(random.nextLong());
        filter.add(token.getBytes(UTF_8), token.length());
        firstRows.put(token, row);
      }
      filter.endBlock();
    }
    filter.addToEveryBlock("pod".getBytes(UTF_8), 3);
    List<byte[]> pieces = filter.build(TokenFilter.KIND).orElseThrow().pieces();
    byte[] file = Bytes.concat(pieces.toArray(byte[][]::new));
    Accelerator stored =
        new Accelerator(
            TokenFilter.KIND,
            0,
            0,
            0,
            pieces.size(),
            pieces.stream().mapToInt(piece -> piece.length).toArray());

    try (RangeReader ranges = new RangeReader(new InMemoryInputFile(file), file.length)) {
      for (Map.Entry<String, Integer> token : firstRows.entrySet()) {
        assertThat(
                TokenFilter.lookUp(stored, new BytesRef(token.getKey()), rows, ranges)
                    .contains(token.getValue()))
            .isTrue();
      }
      assertThat(TokenFilter.lookUp(stored, new BytesRef("pod"), rows, ranges).getCardinality())
          .isEqualTo(rows);
      long wrongRows = 0;
      for (int i = 0; i < 20_000; i++) {
        wrongRows +=
            TokenFilter.lookUp(stored, new BytesRef("absent" + i), rows, ranges).getCardinality();
      }
      assertThat(wrongRows).isLessThan(20_000L * rows / 1000);
    }
    assertThat(file.length).isLessThan(32 + firstRows.size() * 14 / Byte.SIZE + 20 * pieces.size());
  }

  @Test
  void isLeftOutIfItWouldOutgrowItsMemory() {
    TokenFilter filter = new TokenFilter(800);
    IntStream.range(0, 200).forEach(i -> filter.add(("t" + i).getBytes(UTF_8), ("t" + i).length()));
    filter.endBlock();

    assertThat(filter.build(TokenFilter.KIND)).isEmpty();
  }
}
