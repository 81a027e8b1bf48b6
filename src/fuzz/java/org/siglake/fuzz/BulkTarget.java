package org.siglake.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.siglake.mapping.IndexId;
import tools.jackson.databind.JsonNode;

/**
 * The input is a bulk body. Jackson decides which of its lines are JSON and what they hold, and the
 * answer and the rows must agree with it.
 */
final class BulkTarget extends Target {
  private static final int MAX_DOCUMENT_BYTES = 1500;
  private static final String DEFAULT_INDEX = "logs";
  private static final Pattern BLANKS = Pattern.compile("^[ \t\r]+|(?<![ \t\r])[ \t\r]+\\z");
  private static final Set<String> APPENDS = Set.of("index", "create");
  private static final Set<String> CHANGES = Set.of("update", "delete");

  private final IngestServer server;
  private final ReferenceMapping mapping = new ReferenceMapping();
  private final Set<String> ids = new HashSet<>();

  /** What should become of one action. It has a document if that is to be stored. */
  private record Item(String action, String index, String id, JsonNode document) {}

  BulkTarget(Path directory) {
    server = new IngestServer(directory, MAX_DOCUMENT_BYTES);
  }

  @Override
  void check(byte[] input) throws IOException {
    Instant start = Instant.now();
    IngestServer.Outcome outcome =
        server.post("/" + DEFAULT_INDEX + "/_bulk", "application/x-ndjson", input);
    JsonNode answer = ReferenceJson.of(outcome.text()).orElseThrow().value();
    List<Item> items = expectedItems(lines(input));
    if (items.isEmpty()) {
      outcome.assertRefused();
      assertThat(answer.at("/error/reason").asString()).isNotBlank();
      return;
    }
    assertThat(outcome.status()).as(outcome::text).isEqualTo(200);
    if (repeatsAnId(items)) {
      // Whether it is stored depends on how long ago the id came.
      return;
    }
    checkAnswer(answer, items);
    Map<String, List<JsonNode>> documents = new HashMap<>();
    for (Item item : items) {
      if (item.document() != null) {
        documents.computeIfAbsent(item.index(), index -> new ArrayList<>()).add(item.document());
      }
    }
    assertThat(outcome.frames().keySet()).isEqualTo(documents.keySet());
    documents.forEach((index, sent) -> mapping.check(sent, outcome.frames().get(index), start));
  }

  private boolean repeatsAnId(List<Item> items) {
    boolean repeats = false;
    for (Item item : items) {
      repeats |=
          item.id() != null && item.document() != null && !ids.add(item.index() + "/" + item.id());
    }
    return repeats;
  }

  private static void checkAnswer(JsonNode answer, List<Item> items) {
    assertThat(answer.get("items").size()).as(answer::toString).isEqualTo(items.size());
    assertThat(answer.get("errors").booleanValue())
        .as(answer::toString)
        .isEqualTo(items.stream().anyMatch(item -> item.document() == null));
    for (int i = 0; i < items.size(); i++) {
      Item item = items.get(i);
      JsonNode actual = answer.get("items").get(i).get(item.action());
      assertThat(
              Arrays.asList(
                  scalar(actual, "status"), scalar(actual, "_index"), scalar(actual, "_id")))
          .as(actual::toString)
          .containsExactly(item.document() == null ? "400" : "201", item.index(), item.id());
      assertThat(actual.has("error")).isEqualTo(item.document() == null);
    }
  }

  /** The lines that are not blank, with a character for each byte. */
  private static Iterator<String> lines(byte[] body) {
    String bytes = new String(body, ISO_8859_1).replaceFirst("^\u00ef\u00bb\u00bf", "");
    return Stream.of(bytes.split("\n"))
        .map(line -> BLANKS.matcher(line).replaceAll(""))
        .filter(line -> !line.isEmpty())
        .iterator();
  }

  /** None if the whole request must be refused. */
  private static List<Item> expectedItems(Iterator<String> lines) {
    List<Item> items = new ArrayList<>();
    while (lines.hasNext()) {
      List<Map.Entry<String, JsonNode>> actions =
          object(lines.next()).stream()
              .flatMap(json -> json.outerEntries().stream())
              .filter(
                  member -> APPENDS.contains(member.getKey()) || CHANGES.contains(member.getKey()))
              .filter(member -> member.getValue().isObject())
              .toList();
      if (actions.size() != 1) {
        return List.of();
      }
      String action = actions.get(0).getKey();
      JsonNode details = actions.get(0).getValue();
      String index =
          Objects.requireNonNullElse(scalar(details, "_index"), DEFAULT_INDEX).replace('.', '-');
      boolean appends =
          APPENDS.contains(action)
              && IndexId.tryParse(index).filter(id -> !id.isSystemTable()).isPresent();
      Optional<ReferenceJson> document =
          !action.equals("delete") && lines.hasNext() ? object(lines.next()) : Optional.empty();
      JsonNode stored = document.filter(json -> appends).map(ReferenceJson::value).orElse(null);
      items.add(new Item(action, index, scalar(details, "_id"), stored));
    }
    return items;
  }

  private static Optional<ReferenceJson> object(String line) {
    return ReferenceJson.of(new String(line.getBytes(ISO_8859_1), UTF_8))
        .filter(json -> json.value().isObject())
        .filter(
            json -> json.depth() <= IngestServer.MAX_DEPTH && line.length() <= MAX_DOCUMENT_BYTES);
  }

  private static String scalar(JsonNode object, String key) {
    JsonNode value = object.get(key);
    return value == null || value.isNull() || value.isContainer()
        ? null
        : ReferenceJson.text(value);
  }

  @Override
  public void close() {
    server.close();
  }
}
