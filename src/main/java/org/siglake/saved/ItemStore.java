package org.siglake.saved;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;

import com.google.common.collect.ImmutableMap;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.mapping.Access;
import org.siglake.mapping.ConfigJson;
import org.siglake.mapping.IndexLimit;
import org.siglake.model.Instants;
import org.siglake.security.Identity;
import org.siglake.storage.database.Statements;
import org.siglake.tenancy.TenantId;
import org.springframework.web.context.request.ServletWebRequest;
import tools.jackson.databind.json.JsonMapper;

/**
 * The items of one kind, in the catalog database. Each change applies only to the version that was
 * checked, so servers need no lock between them. Thread-safe.
 */
public final class ItemStore<T extends Record & Definition> {
  private static final int MAX_ITEMS = 1000;
  private static final int MAX_CHARS = 64 * 1024;
  private static final Pattern ID = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_.-]{0,127}");

  public static final String CREATE_TABLE =
      """
      CREATE TABLE IF NOT EXISTS siglake_items_v1 (
        kind VARCHAR(32) NOT NULL, tenant VARCHAR(128) NOT NULL, id VARCHAR(128) NOT NULL,
        etag VARCHAR(38) NOT NULL, updated_us BIGINT NOT NULL, author TEXT NOT NULL,
        definition TEXT NOT NULL, PRIMARY KEY (kind, tenant, id))""";
  private static final String OF_TENANT = " FROM siglake_items_v1 WHERE kind = ? AND tenant = ?";

  private final Statements database;
  private final Clock clock;
  private final String kind;
  private final Class<T> type;

  /** The kind is stored, and also names an item in messages. */
  public ItemStore(Statements database, Clock clock, String kind, Class<T> type) {
    this.database = database;
    this.clock = clock;
    this.kind = kind;
    this.type = type;
    database.create(CREATE_TABLE);
  }

  /** Reads a request's body as JSON, whatever its media type says. */
  public T read(HttpServletRequest request) throws IOException {
    T definition =
        ConfigJson.read(request.getInputStream().readNBytes(ConfigJson.ENOUGH_BYTES), type);
    if (ConfigJson.write(definition).length() > MAX_CHARS) {
      throw ErrorCode.TOO_LARGE.error("One %s may have %d characters of JSON.", kind, MAX_CHARS);
    }
    return definition;
  }

  public List<Item<T>> list(Access access) {
    return database.select("SELECT *" + OF_TENANT, this::item, kind, access.tenant()).stream()
        .filter(item -> access.limit().covers(item.reach()))
        .sorted(comparing(Item::id))
        .toList();
  }

  public Item<T> get(Access access, String id) {
    return find(new ItemKey(access.tenant(), id))
        .filter(item -> access.limit().covers(item.reach()))
        .orElseThrow(() -> ErrorCode.NOT_FOUND.error("There is no %s \"%s\".", kind, id));
  }

  /** For Siglake's own work, which no limit binds. */
  public Optional<Item<T>> find(ItemKey key) {
    return ID.matcher(key.id()).matches()
        ? database
            .select(
                "SELECT *" + OF_TENANT + " AND id = ?", this::item, kind, key.tenant(), key.id())
            .stream()
            .findAny()
        : Optional.empty();
  }

  /** The ETags of all tenants' items. */
  public Map<ItemKey, String> etags() {
    return ImmutableMap.copyOf(
        database.select(
            "SELECT tenant, id, etag FROM siglake_items_v1 WHERE kind = ?",
            row ->
                Map.entry(
                    new ItemKey(new TenantId(row.getString(1)), row.getString(2)),
                    row.getString(3)),
            kind));
  }

  /**
   * Stores an item if the request's {@code If-Match} and {@code If-None-Match} hold.
   *
   * @param guard sees the item that would be replaced, and may refuse by throwing
   */
  public Item<T> put(
      Identity author,
      String id,
      T definition,
      HttpServletRequest request,
      Consumer<Item<T>> guard) {
    if (!ID.matcher(id).matches()) {
      throw SiglakeException.invalid(
          "Invalid id \"%s\": use 1 to 128 letters, digits, \"_\", \".\" or \"-\", starting with a letter or a digit.",
          id);
    }
    while (true) {
      Optional<Item<T>> old = find(new ItemKey(author.tenant(), id));
      if (old.isPresent() && !author.limit().covers(old.get().reach())) {
        throw ErrorCode.ALREADY_EXISTS.error("The id \"%s\" is taken. Choose another.", id);
      }
      checkConditions(request, id, old);
      old.ifPresent(guard);
      Item<T> item =
          new Item<>(
              id,
              "\"" + UUID.randomUUID() + "\"",
              author.within(limitOf(author, definition, old)),
              clock.instant().truncatedTo(ChronoUnit.MICROS),
              definition);
      if (old.isEmpty()) {
        requireRoom(author.tenant());
      }
      if (write(item, old.map(Item::etag).orElse(""))) {
        return item;
      }
    }
  }

  /** To pin or to tune an item must not take it away from those who could see it. */
  private IndexLimit limitOf(Identity author, T definition, Optional<Item<T>> old) {
    return old.filter(
            item ->
                item.definition().query().equals(definition.query())
                    && Objects.equals(item.definition().index(), definition.index()))
        .map(Item::reach)
        .orElse(author.limit());
  }

  /** Under the same conditions as {@link #put}. */
  public void delete(
      Access access, String id, HttpServletRequest request, Consumer<Item<T>> guard) {
    Item<T> old;
    do {
      old = get(access, id);
      guard.accept(old);
      checkConditions(request, id, Optional.of(old));
    } while (database.update(
            "DELETE" + OF_TENANT + " AND id = ? AND etag = ?",
            kind,
            access.tenant(),
            id,
            old.etag())
        == 0);
  }

  private void checkConditions(HttpServletRequest request, String id, Optional<Item<T>> old) {
    if (new ServletWebRequest(request).checkNotModified(old.map(Item::etag).orElse(""))) {
      throw ErrorCode.PRECONDITION_FAILED.error(
          "The %s \"%s\" is not as you last saw it: %s. Nothing was changed.",
          kind,
          id,
          old.map(item -> item.author().subject() + " saved it at " + item.updatedAt())
              .orElse("there is none"));
    }
  }

  private void requireRoom(TenantId tenant) {
    if (database.select("SELECT count(*)" + OF_TENANT, row -> row.getInt(1), kind, tenant).get(0)
        >= MAX_ITEMS) {
      throw ErrorCode.CONFLICT.error(
          "A tenant may keep %d of these. Delete one %s first.", MAX_ITEMS, kind);
    }
  }

  private boolean write(Item<T> item, String replacedEtag) {
    return database.update(
            """
            INSERT INTO siglake_items_v1 VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (kind, tenant, id)
            DO UPDATE SET etag = excluded.etag, updated_us = excluded.updated_us,
              author = excluded.author, definition = excluded.definition
            WHERE siglake_items_v1.etag = ?""",
            kind,
            item.author().tenant(),
            item.id(),
            item.etag(),
            Instants.toMicros(item.updatedAt()),
            JsonMapper.shared().writeValueAsString(item.author()),
            ConfigJson.write(item.definition()),
            replacedEtag)
        == 1;
  }

  private Item<T> item(ResultSet row) throws SQLException {
    return new Item<>(
        row.getString("id"),
        row.getString("etag"),
        JsonMapper.shared().readValue(row.getString("author"), Identity.class),
        Instants.ofMicros(row.getLong("updated_us")),
        ConfigJson.read(row.getString("definition").getBytes(UTF_8), type));
  }
}
