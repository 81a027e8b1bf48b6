package org.siglake.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.json.JsonMapper;

class DatasetTest {
  @ParameterizedTest
  @EnumSource
  void theSeedAloneDecidesTheBodies(Corpus corpus) {
    assertThat(body(corpus, 1)).isEqualTo(body(corpus, 1)).isNotEqualTo(body(corpus, 2));
  }

  @ParameterizedTest
  @EnumSource
  void eachRowHasATimeOfItsOwnWithinTheDays(Corpus corpus) {
    Dataset dataset = new Dataset(corpus, 20_000, 3, 1);
    long end = dataset.end().toEpochMilli();

    assertThat(rows(dataset).stream().map(LogRow::epochMillis).distinct())
        .hasSize(dataset.rows())
        .allMatch(time -> time >= Dataset.START.toEpochMilli() && time < end);
    assertThat(dataset.batch(dataset.batches())).allMatch(row -> row.epochMillis() >= end);
  }

  @Test
  void timesStayDistinctAtTheLargestSize() {
    Dataset largest = new Dataset(Corpus.FLAT, Dataset.MAX_ROWS_A_DAY, 1, 1);

    assertThat(largest.batch(largest.batches() / 2).stream().map(LogRow::epochMillis).distinct())
        .hasSize(Dataset.BATCH_ROWS);
  }

  @ParameterizedTest
  @EnumSource
  void theRowsHoldWhatTheSearchesLookFor(Corpus corpus) {
    Dataset dataset = new Dataset(corpus, 20_000, 1, 1);
    List<LogRow> rows = rows(dataset);
    String part = dataset.partOfAnOrderId();

    assertThat(rows)
        .filteredOn(row -> row.message().contains(Dataset.RARE_WORD))
        .hasSize(Dataset.RARE_ROWS);
    assertThat(rows.stream().map(LogRow::traceId)).containsOnlyOnce(dataset.someTraceId());
    assertThat(rows).anyMatch(row -> row.message().matches(".*\\w" + part + "\\w.*"));
    assertThat(rows).anyMatch(row -> row.message().contains("connection reset"));
  }

  @Test
  void aClusterHasManyPodsAndMessagesAndAQuarterOfItsRowsAreTraced() {
    Dataset dataset = new Dataset(Corpus.KUBERNETES, 20_000, 1, 1);
    List<Pod> pods = ((Cluster) dataset.source()).pods().values();

    assertThat(pods.stream().map(Pod::name).distinct()).hasSize(1_200);
    assertThat(pods.stream().map(pod -> pod.workload().name()).distinct()).hasSize(80);
    assertThat(pods.stream().flatMap(pod -> pod.workload().messages().values().stream()).distinct())
        .hasSizeGreaterThan(900);
    assertThat(rows(dataset).stream().map(LogRow::traceId).filter(Objects::nonNull))
        .hasSizeBetween(4_700, 5_300);
  }

  @Test
  void fluentBitsDocumentsHoldTheirMessages() {
    List<LogRow> rows = new Dataset(Corpus.KUBERNETES, 20_000, 1, 1).batch(0);

    assertThat(
            new String(BodyFormat.BULK.encode(rows), UTF_8)
                .lines()
                .map(JsonMapper.shared()::readTree)
                .filter(line -> !line.has("create"))
                .map(document -> document.get("log").asString()))
        .containsExactlyElementsOf(rows.stream().map(LogRow::message).toList());
  }

  private static byte[] body(Corpus corpus, long seed) {
    return corpus.format().encode(new Dataset(corpus, 20_000, 1, seed).batch(3));
  }

  private static List<LogRow> rows(Dataset dataset) {
    return IntStream.range(0, dataset.batches())
        .mapToObj(dataset::batch)
        .flatMap(List::stream)
        .toList();
  }
}
