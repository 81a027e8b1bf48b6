package org.siglake.catalog;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.siglake.catalog.CatalogLag.Lack;
import org.siglake.errors.ErrorCode;
import org.siglake.mapping.TimeRange;
import org.siglake.table.LostRows;
import org.siglake.table.TableEdits;
import org.siglake.table.TableState;
import org.siglake.table.Tables;
import org.siglake.table.commit.Append;
import org.siglake.table.commit.CommitOutcome;
import org.siglake.table.commit.TableWriter;
import org.siglake.wal.Frontier;
import org.siglake.wal.Lane;
import org.siglake.wal.LaneFiles;
import org.siglake.wal.Wal;
import org.siglake.wal.format.SegmentId;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Brings a catalog that is older than its WAL up to date, as after a restore of the two from
 * different moments. Segments that are marked as committed, and that their table lacks, go back to
 * be drained. Thread-safe.
 */
@Component
public record WalReplay(
    Wal wal, Tables tables, TableWriter tableWriter, TableEdits edits, CatalogLag lag) {
  private static final Logger LOG = LoggerFactory.getLogger(WalReplay.class);

  /** Replays what the WAL has of a lane, and records in its table what is gone. */
  public void replayAcceptingLosses(Lane lane) throws IOException {
    for (List<Lack> lacks = lag.of(lane); !lacks.isEmpty(); lacks = lag.of(lane)) {
      // All at once, since the first commit leaves the later versions behind.
      for (Lack lack : lacks) {
        LOG.warn("{} Going on all the same.", lack.describe(lane));
        if (lack instanceof CatalogLag.Segments gap) {
          giveUp(lane, gap);
        } else {
          tables.load(lane.table()).ifPresent(edits::startEpoch);
        }
      }
    }
    replay(lane);
  }

  /** Replays what the WAL has of a lane, and returns how far its table has come. */
  public Frontier replay(Lane lane) throws IOException {
    // The WAL first: the table can then only be further on.
    List<SegmentId> marked = new LaneFiles(wal, lane).markedCommitted();
    Frontier frontier = tables.frontier(lane);
    List<SegmentId> lacking = marked.stream().filter(id -> !frontier.hasPassed(id)).toList();
    for (SegmentId id : lacking) {
      wal.markUncommitted(lane, id);
    }
    if (!lacking.isEmpty()) {
      LOG.warn(
          "The catalog is older than the WAL, so {} segment(s) of {} are committed again.",
          lacking.size(),
          lane);
    }
    return frontier;
  }

  private void giveUp(Lane lane, CatalogLag.Segments gap) throws IOException {
    wal.forgetKeys(lane, Frontier.START.past(List.of(gap.last())));
    Optional<TableState> table = tables.load(lane.table());
    if (table.isEmpty()) {
      Frontier fence = tables.fence(lane);
      tables.advanceFence(lane, fence, fence.past(List.of(gap.last())));
      return;
    }
    LostRows loss = LostRows.in(gap.last().fileName(), gap.describe(lane), null, TimeRange.ALL);
    Map<String, Long> watermark = Map.of(gap.last().writer().value(), gap.last().number());
    Append append = new Append(List.of(), watermark, LostRows.properties(List.of(loss)), Map.of());
    if (tableWriter.append(table.get(), append) instanceof CommitOutcome.Unknown unknown) {
      throw ErrorCode.UNCONFIRMED.error(unknown.cause(), "The catalog did not confirm a change.");
    }
  }
}
