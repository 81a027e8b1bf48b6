package org.siglake.table;

import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.siglake.errors.ErrorCode;
import org.siglake.mapping.IndexConfig;
import org.springframework.stereotype.Component;

/**
 * Commits changes to a table's metadata that add no snapshot. Thread-safe.
 *
 * <p>Some of them start a new <em>epoch</em>. No commit that was prepared in an earlier one can
 * apply, however long its author was paused.
 */
@Component
public record TableEdits(Tables tables) {
  private static final String EPOCH = "siglake.epoch";
  private static final int MAX_ATTEMPTS = 100;

  /** Returns false if another commit came first. */
  public boolean apply(SchemaChange change) {
    return replace(change.seen(), change.next());
  }

  /** Records that every file of this state has every promoted column, unless it has moved on. */
  public boolean markBackfilled(TableState seen) {
    return replace(
        seen,
        TableMetadata.buildFrom(ClockSkew.notAhead(seen.metadata()))
            .setProperties(Map.of(Promotions.BACKFILL_COMPLETE, "true"))
            .build());
  }

  /**
   * Replaces the config of exactly this state of a table.
   *
   * @return the table with the new config, or nothing if another commit came first
   */
  public Optional<TableState> replaceConfig(TableState seen, IndexConfig config) {
    TableMetadata next = seen.withConfig(config);
    try {
      return replace(seen, next)
          ? Optional.of(new TableState(seen.tenant(), next, seen.frontier()))
          : Optional.empty();
    } catch (RuntimeException e) {
      ConfigVersion ours = TableState.configVersion(next);
      return Optional.of(
          tables
              .load(seen.tenant(), config.indexId())
              .filter(table -> table.configVersion().equals(ours) && table.config().equals(config))
              .orElseThrow(
                  () ->
                      ErrorCode.UNCONFIRMED.error(
                          e,
                          "The catalog did not confirm the change. Get the index to see if it applied.")));
    }
  }

  /** Replaces exactly this state of a table, or returns false if another commit came first. */
  public boolean replace(TableState seen, TableMetadata next) {
    Optional<TableOperations> operations =
        tables
            .operations(seen)
            .filter(
                table -> table.current().metadataFileLocation().equals(seen.metadataLocation()));
    try {
      operations.ifPresent(table -> table.commit(table.current(), next));
      return operations.isPresent();
    } catch (CommitFailedException e) {
      return false;
    }
  }

  /** Starts an epoch, and returns the table as it is afterwards, unless it has been deleted. */
  public Optional<TableState> startEpoch(TableState table) {
    return edit(table, base -> inNextEpoch(base).build());
  }

  /** Drops watermarks, in a new epoch: a commit that saw none would otherwise find none again. */
  public void forgetWatermarks(TableState table, Collection<String> sources) {
    Set<String> keys = sources.stream().map(TableState::watermarkKey).collect(Collectors.toSet());
    edit(table, base -> inNextEpoch(base).removeProperties(keys).build());
  }

  /**
   * Applies a change to the table's latest metadata, and again whenever a rival comes first. If
   * this throws, the change may have applied all the same.
   *
   * @return the table with the change, or nothing if it has been deleted
   */
  public Optional<TableState> edit(TableState table, UnaryOperator<TableMetadata> change) {
    String uuid = table.uuid();
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      Optional<TableOperations> operations =
          tables.operations(table).filter(found -> found.current().uuid().equals(uuid));
      if (operations.isEmpty()) {
        return Optional.empty();
      }
      if (tryCommit(operations.get(), change)) {
        return reload(table);
      }
    }
    throw Tables.contended(table.id());
  }

  /** The same table as it is now, and never another one of its name. */
  public Optional<TableState> reload(TableState table) {
    return tables.load(table.tableId()).filter(now -> now.uuid().equals(table.uuid()));
  }

  public static long epoch(TableMetadata metadata) {
    return metadata.propertyAsLong(EPOCH, 0);
  }

  public static TableMetadata.Builder inNextEpoch(TableMetadata base) {
    return TableMetadata.buildFrom(base)
        .setProperties(Map.of(EPOCH, Long.toString(epoch(base) + 1)));
  }

  private static boolean tryCommit(
      TableOperations operations, UnaryOperator<TableMetadata> change) {
    TableMetadata base = operations.current();
    try {
      operations.commit(base, change.apply(base));
      return true;
    } catch (CommitFailedException conflict) {
      return false;
    }
  }
}
