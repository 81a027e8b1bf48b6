package org.siglake.compaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.siglake.compaction.Pipeline.row;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.siglake.errors.Failures;
import org.siglake.mapping.IndexId;
import org.siglake.tenancy.TenantId;
import org.siglake.testing.Damage;
import org.siglake.testing.Seeds;
import org.siglake.wal.Lane;

class DamagedMetadataTest extends PipelineFixture {

  @ParameterizedTest
  @ValueSource(strings = {".*-m0\\.avro", ".*/snap-.*\\.avro", ".*/00001-.*\\.metadata\\.json"})
  void anyDamageFailsByTheNameOfItsFileAndStopsNoOtherTable(String pattern) throws IOException {
    pipeline.send(row(1), row(2));
    pipeline.compactor().drainAll();
    Path file;
    try (Stream<Path> all = Files.walk(pipeline.warehouse.localDirectory())) {
      file = all.filter(path -> path.toString().matches(pattern)).findFirst().orElseThrow();
    }
    byte[] whole = Files.readAllBytes(file);
    Random random = Seeds.random();

    try (Pipeline reader = rival()) {
      for (int round = 0; round < 200; round++) {
        int position = round < 80 ? round / 2 : random.nextInt(whole.length);
        if (round % 2 == 0) {
          Damage.flipBit(file, position, random.nextInt(8));
        } else {
          Damage.truncate(file, position);
        }
        assertFailsByName(reader, file);
        Files.write(file, whole);
      }
      Files.delete(file);
      assertFailsByName(reader, file);
      reader.send(new Lane(TenantId.DEFAULT, IndexId.EVENTS), "{}", "{}");
      assertThat(reader.compactor().drainAll()).isTrue();

      Files.write(file, whole);
      assertThat(reader.visible()).containsExactly(1, 2);
    }
  }

  private static void assertFailsByName(Pipeline reader, Path file) {
    assertThat(Failures.explain(catchThrowable(reader::visible)))
        .hasMessageContaining(file.getFileName().toString());
  }
}
