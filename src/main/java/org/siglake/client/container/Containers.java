package org.siglake.client.container;

import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.commons.io.function.IOSupplier;
import org.siglake.client.input.Input;
import org.siglake.client.input.Line;
import org.siglake.client.input.LineSource;

/**
 * Tells from the content which containers a file has. Each is a {@link LineSource} over another.
 */
public final class Containers {
  private static final List<Kind> KINDS =
      List.of(
          new Kind(W3cLines::recognises, W3cLines::new),
          new Kind(most(SearchHits::isHit), SearchHits::new),
          new Kind(OtlpRecords::recognises, OtlpRecords::new),
          new Kind(RuntimeLines::isDocker, RuntimeLines::ofDocker),
          new Kind(most(RuntimeLines::isCri), RuntimeLines::ofCri),
          new Kind(ComposeLines::recognises, ComposeLines::new));

  private record Kind(Predicate<List<Line>> recognises, UnaryOperator<LineSource> reader) {}

  private Containers() {}

  /** Whether a file that looks like CSV or a document of JSON is a log all the same. */
  public static boolean holdLog(Input input) throws IOException {
    return JsonItems.listIn(input.head()).isPresent()
        || W3cLines.recognises(input.lines().sample());
  }

  /** The way to read a file's records from their start, as often as need be. */
  public static IOSupplier<LineSource> open(Input input, Consumer<String> notes)
      throws IOException {
    String list = JsonItems.listIn(input.head()).orElse(null);
    if (list != null && !list.isEmpty()) {
      notes.accept(
          "Took the rows from the list at %s. Of what is beside it, they get the texts before it."
              .formatted(list));
    }
    IOSupplier<LineSource> lines =
        list == null ? input::lines : () -> new JsonItems(input.text(), list);
    List<Line> sample = lines.get().sample();
    return KINDS.stream()
        .filter(kind -> kind.recognises().test(sample))
        .<IOSupplier<LineSource>>map(kind -> () -> kind.reader().apply(lines.get()))
        .findFirst()
        .orElse(lines);
  }

  static Predicate<List<Line>> most(Predicate<String> test) {
    return sample -> 2 * sample.stream().map(Line::text).filter(test).count() > sample.size();
  }
}
