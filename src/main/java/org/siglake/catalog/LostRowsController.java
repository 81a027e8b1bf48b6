package org.siglake.catalog;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.ErrorCode;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.siglake.mapping.Access;
import org.siglake.mapping.IndexId;
import org.siglake.mapping.TimeRange;
import org.siglake.model.Instants;
import org.siglake.table.LostRows;
import org.siglake.table.TableEdits;
import org.siglake.table.TableState;
import org.siglake.table.Tables;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.ResponseStatus;

/** The records of rows that damage has destroyed. */
@ServedOn(Port.QUERY)
@Tag(name = "Indexes")
record LostRowsController(Tables tables, TableEdits edits) {

  /** A record, without what is not known of it. */
  @Schema(name = "LostRows")
  @JsonInclude(JsonInclude.Include.NON_NULL)
  record View(
      IndexId indexId,
      String id,
      String cause,
      @Nullable Long rows,
      @Nullable Instant earliest,
      @Nullable Instant latest) {
    static View of(IndexId index, LostRows loss) {
      boolean bounded = !loss.times().equals(TimeRange.ALL);
      return new View(
          index,
          loss.id(),
          loss.cause(),
          loss.rows(),
          bounded ? Instants.ofMicros(loss.times().minMicros()) : null,
          bounded ? Instants.ofMicros(loss.times().maxMicros()) : null);
    }
  }

  @GetMapping("/api/v1/lost-rows")
  @Operation(summary = "List the rows that damage has destroyed")
  List<View> listLostRows(Access access) {
    return tables.list(access.tenant()).stream()
        .filter(access::allows)
        .flatMap(id -> tables.load(access.tenant(), id).stream())
        .flatMap(table -> table.losses().stream().map(loss -> View.of(table.id(), loss)))
        .toList();
  }

  @DeleteMapping("/api/v1/lost-rows/{index}/{id}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Clear a record of lost rows, so that answers no longer name it")
  void clearLostRows(
      Access access, @PathVariable("index") String index, @PathVariable("id") String id) {
    Optional<TableState> table =
        IndexId.tryParse(index)
            .map(access::require)
            .flatMap(name -> tables.load(access.tenant(), name));
    LostRows loss =
        table.stream()
            .flatMap(found -> found.losses().stream())
            .filter(found -> found.id().equals(id))
            .findAny()
            .orElseThrow(
                () ->
                    ErrorCode.NOT_FOUND.error(
                        "\"%s\" has no record \"%s\". GET /api/v1/lost-rows lists them.",
                        index, id));
    loss.clear(edits, table.orElseThrow());
  }
}
