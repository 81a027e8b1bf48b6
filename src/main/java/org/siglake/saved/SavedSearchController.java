package org.siglake.saved;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.siglake.mapping.Access;
import org.siglake.security.ChainBuilder;
import org.siglake.security.Identity;
import org.siglake.security.Scope;
import org.siglake.storage.database.Statements;
import org.springframework.context.annotation.Bean;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;

@ServedOn(Port.QUERY)
@Tag(name = "Saved searches")
@RequestMapping(SavedSearchController.PATH)
final class SavedSearchController {
  static final String PATH = "/api/v1/saved-searches";

  private final ItemStore<SavedSearch> store;

  @Schema(name = "StoredSearch")
  record View(
      String id, @JsonUnwrapped SavedSearch saved, String etag, String author, Instant updatedAt) {
    View(Item<SavedSearch> item) {
      this(item.id(), item.definition(), item.etag(), item.author().name(), item.updatedAt());
    }
  }

  SavedSearchController(Statements database, Clock clock) {
    this.store = new ItemStore<>(database, clock, "saved search", SavedSearch.class);
  }

  @Bean
  static SecurityFilterChain savedSearchChain(ChainBuilder chain) {
    return chain.on(Port.QUERY).allow(Scope.QUERY, PATH + "/**").build();
  }

  @GetMapping
  @Operation(summary = "List the saved searches and queries")
  List<View> listSavedSearches(Access access) {
    return store.list(access).stream().map(View::new).toList();
  }

  @GetMapping("/{id}")
  @Operation(summary = "Get a saved search, and its ETag")
  ResponseEntity<View> getSavedSearch(Access access, @PathVariable String id) {
    Item<SavedSearch> item = store.get(access, id);
    return item.answer(new View(item));
  }

  @PutMapping("/{id}")
  @Operation(summary = "Save a search or a query, if If-Match and If-None-Match hold")
  @RequestBody(
      required = true,
      content = @Content(schema = @Schema(implementation = SavedSearch.class)))
  ResponseEntity<View> putSavedSearch(
      Identity caller, @PathVariable String id, HttpServletRequest request) throws IOException {
    Item<SavedSearch> item = store.put(caller, id, store.read(request), request, old -> {});
    return item.answer(new View(item));
  }

  @DeleteMapping("/{id}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Delete a saved search, if If-Match holds")
  void deleteSavedSearch(Access access, @PathVariable String id, HttpServletRequest request) {
    store.delete(access, id, request, old -> {});
  }
}
