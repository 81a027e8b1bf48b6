package org.siglake.changes;

import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.storage.warehouse.RecordStore;
import org.siglake.tenancy.TenantId;
import org.springframework.stereotype.Component;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/**
 * A record for each change, as {@code _siglake/changes/TENANT/MONTH/TIME_UUID.json}. They are no
 * table, so that no delete task and no retention policy can reach them. Thread-safe.
 */
@Component
final class ChangeStore {
  private static final int VERSION = 1;
  private static final DateTimeFormatter MONTH = utc("uuuu-MM");
  private static final DateTimeFormatter TIME = utc("uuuuMMdd'T'HHmmss.SSSSSS");

  private final RecordStore changes;

  record Stored(int version, @Nullable Change change) {}

  ChangeStore(RecordStore records) {
    this.changes = records.folder("changes");
  }

  void write(TenantId tenant, UUID id, Change change) throws IOException {
    month(tenant, change)
        .write(
            name(id, change), JsonMapper.shared().writeValueAsString(new Stored(VERSION, change)));
  }

  void delete(TenantId tenant, UUID id, Change change) throws IOException {
    month(tenant, change).delete(name(id, change));
  }

  /** The newest of the wanted changes before a time, newest first. */
  List<Change> newest(TenantId tenant, Instant before, Predicate<Change> wanted, int limit)
      throws IOException {
    RecordStore months = changes.folder(tenant.directoryName());
    String end = TIME.format(before);
    List<Change> found = new ArrayList<>();
    for (String month : descending(months.folders())) {
      RecordStore folder = months.folder(month);
      for (String name : descending(folder.names())) {
        if (name.compareTo(end) < 0) {
          read(folder, name).filter(wanted).ifPresent(found::add);
        }
        if (found.size() == limit) {
          return found;
        }
      }
    }
    return found;
  }

  private static Optional<Change> read(RecordStore folder, String name) throws IOException {
    Optional<byte[]> json = folder.read(name);
    if (json.isEmpty()) {
      return Optional.empty();
    }
    try {
      Stored stored = JsonMapper.shared().readValue(json.get(), Stored.class);
      if (stored == null || stored.version() != VERSION || stored.change() == null) {
        throw unreadable(folder.location(name), null);
      }
      return Optional.of(stored.change());
    } catch (JacksonException e) {
      throw unreadable(folder.location(name), e);
    }
  }

  private static SiglakeException unreadable(String location, @Nullable Throwable cause) {
    return ErrorCode.INTERNAL.error(
        cause,
        "The record %s is damaged, or of a newer release. Put it back from a backup, or move it away.",
        location);
  }

  private RecordStore month(TenantId tenant, Change change) {
    return changes.folder(tenant.directoryName()).folder(MONTH.format(change.time()));
  }

  private static String name(UUID id, Change change) {
    return TIME.format(change.time()) + "_" + id;
  }

  private static List<String> descending(List<String> names) {
    return names.stream().sorted(Comparator.reverseOrder()).toList();
  }

  private static DateTimeFormatter utc(String pattern) {
    return DateTimeFormatter.ofPattern(pattern, Locale.ROOT).withZone(ZoneOffset.UTC);
  }
}
