package org.siglake.logql.scan;

import static org.siglake.logql.text.LabelNames.SERVICE;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.siglake.logql.PushedRows;
import org.siglake.logql.text.LabelNames;
import org.siglake.sql.LogTable;

/** The labels of {@link PushedRows}, which are those that they were sent with. */
final class PushedLabels implements LabelScheme {
  private static final String MARK = PushedRows.METADATA + ".";
  private static final Map<String, String> DEFAULTS = Map.of(SERVICE, PushedRows.UNKNOWN_SERVICE);
  private static final List<LabelSource> COLUMNS =
      List.of(LabelSource.ofText("source", SERVICE, true));

  static boolean fits(LogTable table) {
    return table.outline().id().equals(PushedRows.INDEX) && table.mapping().resemblesEvents();
  }

  @Override
  public Map<String, String> defaults() {
    return DEFAULTS;
  }

  @Override
  public List<LabelSource> columns() {
    return COLUMNS;
  }

  @Override
  public Optional<LabelSource> attribute(String path) {
    String name = LabelNames.of(path);
    return name.isEmpty() || isReserved(name) || path.startsWith(MARK)
        ? Optional.empty()
        : Optional.of(
            LabelSource.ofAttribute(
                path,
                LabelNames.isError(name) ? name + LabelNames.EXTRACTED : name,
                name.equals(path)));
  }

  @Override
  public Optional<Set<String>> streamPaths() {
    return Optional.empty();
  }

  @Override
  public boolean isReserved(String label) {
    return label.equals(SERVICE);
  }

  @Override
  public Optional<String> markOf(String path) {
    return Optional.of(MARK + path);
  }
}
