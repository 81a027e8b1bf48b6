package org.siglake.retention;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import org.apache.commons.io.function.IORunnable;

/** What a client has sent, been told and seen, and so may expect of every later answer. */
final class Promises {
  private final Set<Integer> sent = new TreeSet<>();
  private final Set<Integer> acknowledged = new TreeSet<>();
  private final Set<Integer> doomed = new TreeSet<>();
  private final Set<Integer> gone = new TreeSet<>();
  private final Set<String> granted = new TreeSet<>();

  Promises copy() {
    Promises copy = new Promises();
    copy.sent.addAll(sent);
    copy.acknowledged.addAll(acknowledged);
    copy.doomed.addAll(doomed);
    copy.gone.addAll(gone);
    copy.granted.addAll(granted);
    return copy;
  }

  int nextRow() {
    int row = sent.size();
    sent.add(row);
    return row;
  }

  void acknowledge(List<Integer> rows) {
    acknowledged.addAll(rows);
  }

  /** Of the rows sent so far, these may go at any time, and must be gone in the end. */
  void doom(IntPredicate rows) {
    sent.stream().filter(rows::test).forEach(doomed::add);
  }

  long doomed() {
    return doomed.size();
  }

  long doomedAndAcknowledged() {
    return doomed.stream().filter(acknowledged::contains).count();
  }

  /** Makes a request, unless an earlier attempt at it has succeeded. */
  void request(String name, IORunnable request) throws IOException {
    if (!granted.contains(name)) {
      request.run();
      granted.add(name);
    }
  }

  void check(List<Integer> answer) {
    assertThat(answer).as("rows").doesNotHaveDuplicates().isSubsetOf(sent);
    assertThat(acknowledged)
        .as("lost rows")
        .filteredOn(row -> !doomed.contains(row) && !answer.contains(row))
        .isEmpty();
    assertThat(answer).as("deleted rows that are back").noneMatch(gone::contains);
    doomed.stream().filter(row -> !answer.contains(row)).forEach(gone::add);
  }

  void checkAtTheEnd(List<Integer> answer) {
    check(answer);
    assertThat(answer).as("rows that were to be deleted").noneMatch(doomed::contains);
  }
}
