package org.siglake.query.tail;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class TailCursorTest {
  private static final Instant START = Instant.parse("2024-03-01T10:00:00Z");

  @Property(tries = 200)
  void keepsThroughItsTextWhichRowsWereSeen(@ForAll Random random) {
    TailCursor cursor = new TailCursor(-1);
    Set<Long> seen = random.longs(40, 0, 100).boxed().collect(Collectors.toSet());
    seen.forEach(cursor::see);

    TailCursor read = TailCursor.parse(cursor.toString());

    assertThat(LongStream.range(0, 100).filter(read::hasSeen).boxed()).hasSameElementsAs(seen);
    assertThat(read.floor()).isEqualTo(-1);
  }

  @Test
  void floorRisesOnlyToWhatWasVisibleLongEnoughAgoAndNeverPastAWaitingRow() {
    TailCursor marked = new TailCursor(0);
    marked.mark(10, START);
    marked.mark(20, START.plusSeconds(5));
    marked.see(15);
    TailCursor cursor = TailCursor.parse(marked.toString());

    cursor.settle(START, 100);
    assertThat(cursor.floor()).isZero();
    cursor.settle(START.plusSeconds(5), 100);
    assertThat(cursor.floor()).isEqualTo(10);
    cursor.settle(START.plusSeconds(60), 17);
    assertThat(cursor.floor()).isEqualTo(17);
    assertThat(cursor.seenBelow(100)).isZero();
  }

  @Test
  void forgetsTheOldestRowsOfVeryMany() {
    TailCursor cursor = new TailCursor(0);
    LongStream.rangeClosed(1, 100_002).forEach(row -> cursor.see(2 * row));

    assertThat(cursor.trim()).isTrue();
    assertThat(TailCursor.parse(cursor.toString()).floor()).isEqualTo(4);
    assertThat(cursor.trim()).isFalse();
  }
}
