package org.siglake.alerts;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.siglake.changes.Recorded;
import org.siglake.errors.ErrorCode;
import org.siglake.http.LimitParameter;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.siglake.mapping.Access;
import org.siglake.mapping.IndexLimit;
import org.siglake.platform.MemoryBudget;
import org.siglake.query.QueryCall;
import org.siglake.query.http.HttpQueries;
import org.siglake.saved.Item;
import org.siglake.saved.ItemKey;
import org.siglake.saved.ItemStore;
import org.siglake.search.TimeValue;
import org.siglake.security.ChainBuilder;
import org.siglake.security.Identity;
import org.siglake.security.RequestIdentity;
import org.siglake.security.Scope;
import org.springframework.context.annotation.Bean;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;

@ServedOn(Port.QUERY)
@Tag(name = "Alerts")
@RequestMapping(RuleController.PATH)
record RuleController(
    ItemStore<AlertRule> rules,
    StateStore states,
    Notifier notifier,
    HttpQueries queries,
    MemoryBudget memory,
    Clock clock) {
  static final String PATH = "/api/v1/alert-rules";

  private static final int ALERTS_IN_A_LIST = 10;

  @Schema(name = "StoredAlertRule")
  record View(
      String id,
      @JsonUnwrapped AlertRule rule,
      String etag,
      String author,
      Instant updatedAt,
      Status status) {}

  /**
   * What became of a rule as it is now.
   *
   * @param evaluatedAt null until its first evaluation
   * @param error why the last one failed
   * @param warnings those of its query, as of a field that no row has
   * @param receivers the kinds that this server sends to
   */
  @Schema(name = "AlertRuleStatus")
  record Status(
      @Nullable Instant evaluatedAt,
      @Nullable String error,
      List<String> warnings,
      int firing,
      int pending,
      List<Alert> alerts,
      List<String> receivers,
      @Nullable String deliveryError) {}

  @Bean
  static SecurityFilterChain alertRuleChain(ChainBuilder chain) {
    return chain.on(Port.QUERY).allow(Scope.QUERY, PATH + "/**").build();
  }

  @GetMapping
  @Operation(summary = "List the alert rules, each with its first ten alerts")
  List<View> listAlertRules(Access access) {
    return rules.list(access).stream().map(rule -> view(rule, ALERTS_IN_A_LIST)).toList();
  }

  @GetMapping("/{id}")
  @Operation(summary = "Get an alert rule, its alerts and its ETag")
  ResponseEntity<View> getAlertRule(Access access, @PathVariable String id) {
    Item<AlertRule> rule = rules.get(access, id);
    return rule.answer(view(rule, Integer.MAX_VALUE));
  }

  @PutMapping("/{id}")
  @Recorded
  @Operation(summary = "Store an alert rule, if If-Match and If-None-Match hold")
  @RequestBody(
      required = true,
      content = @Content(schema = @Schema(implementation = AlertRule.class)))
  ResponseEntity<View> putAlertRule(
      Identity caller,
      @PathVariable String id,
      HttpServletRequest request,
      HttpServletResponse response)
      throws IOException {
    AlertRule rule = rules.read(request);
    queries.serve(
        caller,
        PATH + "/" + id,
        request,
        response,
        call -> queriesOf(rule, call).check(clock.instant()));
    Item<AlertRule> stored = rules.put(caller, id, rule, request, old -> requireRight(caller, old));
    return stored.answer(view(stored, 0));
  }

  @DeleteMapping("/{id}")
  @Recorded
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Delete an alert rule, which resolves its alerts")
  void deleteAlertRule(Identity caller, @PathVariable String id, HttpServletRequest request) {
    rules.delete(caller.access(), id, request, old -> requireRight(caller, old));
  }

  @GetMapping("/{id}/history")
  @Operation(summary = "List when a rule's alerts fired and resolved, newest first")
  List<AlertEvent> alertHistory(
      Access access, @PathVariable String id, @RequestParam(defaultValue = "100") String limit) {
    return states.newestEvents(key(rules.get(access, id)), LimitParameter.parse(limit)).stream()
        .filter(entry -> access.limit().covers(entry.origin().reach()))
        .map(StateStore.Entry::event)
        .toList();
  }

  @PostMapping("/{id}/preview")
  @Operation(summary = "Tell when the rule in the body would have fired, and store nothing")
  @RequestBody(
      required = true,
      content = @Content(schema = @Schema(implementation = AlertRule.class)))
  @ApiResponse(
      responseCode = "200",
      description = "The events, oldest first",
      content = @Content(schema = @Schema(implementation = Preview.class)))
  void previewAlertRule(
      Identity caller,
      @PathVariable String id,
      @RequestParam(defaultValue = "now-24h") String start,
      @RequestParam(defaultValue = "now") String end,
      HttpServletRequest request,
      HttpServletResponse response)
      throws IOException {
    Instant now = clock.instant();
    Item<AlertRule> rule = new Item<>(id, "", caller, now, rules.read(request));
    queries.serve(
        caller,
        request.getRequestURI(),
        request,
        response,
        call ->
            queries.send(
                response,
                Preview.of(
                    rule, queriesOf(rule.definition(), call), TimeValue.range(start, end, now))));
  }

  private RuleQueries queriesOf(AlertRule rule, QueryCall call) {
    call.describe(rule.query());
    return new RuleQueries(rule, call, memory.answerBytes());
  }

  /** A token that only reads must not be able to silence the team's alerts. */
  private static void requireRight(Identity caller, Item<AlertRule> rule) {
    if (!caller.subject().equals(rule.author().subject())
        && !RequestIdentity.rights()
            .getOrDefault(Scope.ADMIN, IndexLimit.NOTHING)
            .covers(rule.reach())) {
      throw ErrorCode.FORBIDDEN.error(
          "The rule \"%s\" is that of %s. To change it, a token needs the scope %s too.",
          rule.id(), rule.author().name(), Scope.ADMIN);
    }
  }

  private View view(Item<AlertRule> rule, int mostAlerts) {
    RuleState stored = states.state(key(rule));
    boolean current = stored.etag().equals(rule.etag());
    RuleState state = rule.reach().covers(stored.origin().reach()) ? stored : RuleState.NEW;
    int firing = state.firing().size();
    return new View(
        rule.id(),
        rule.definition(),
        rule.etag(),
        rule.author().name(),
        rule.updatedAt(),
        new Status(
            current ? state.evaluatedAt() : null,
            current ? state.error() : null,
            current ? state.warnings() : List.of(),
            firing,
            state.alerts().size() - firing,
            state.alerts().stream().limit(mostAlerts).toList(),
            notifier.receivers(),
            notifier.error(state).orElse(null)));
  }

  private static ItemKey key(Item<AlertRule> rule) {
    return new ItemKey(rule.author().tenant(), rule.id());
  }
}
