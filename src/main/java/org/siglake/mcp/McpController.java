package org.siglake.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.json.jackson3.JacksonMcpJsonMapper;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.McpStatelessServerFeatures.SyncResourceSpecification;
import io.modelcontextprotocol.server.McpStatelessServerFeatures.SyncToolSpecification;
import io.modelcontextprotocol.server.McpStatelessSyncServer;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.siglake.query.QueryService;
import org.siglake.query.http.HttpQueries;
import org.siglake.security.ChainBuilder;
import org.siglake.security.Identity;
import org.siglake.security.Scope;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.io.ClassPathResource;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.web.bind.annotation.PostMapping;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Hands the protocol's messages to the SDK. It keeps no session, so any query server can answer.
 */
@Lazy
@ServedOn(Port.QUERY)
@Tag(name = "MCP")
final class McpController implements AutoCloseable {
  static final String MCP = "/mcp";

  private static final String GUIDE = "siglake://query-guide";
  private static final String CALLER = McpController.class.getName();
  private static final int MAX_REQUEST_BYTES = 256 * 1024;

  private final QueryService service;
  private final JsonMapper mapper;
  private final JsonRpcTransport transport = new JsonRpcTransport();
  private final McpStatelessSyncServer server;

  private record Caller(Identity identity, BooleanSupplier hasLeft) {}

  McpController(QueryService service, JsonMapper mapper, Clock clock) throws IOException {
    this.service = service;
    this.mapper = mapper;
    JacksonMcpJsonMapper json = new JacksonMcpJsonMapper(JsonMapper.shared());
    String guide = new ClassPathResource("mcp/query-guide.md").getContentAsString(UTF_8);
    server =
        McpServer.sync(transport)
            .jsonMapper(json)
            .serverInfo(
                "siglake",
                requireNonNullElse(
                    getClass().getPackage().getImplementationVersion(), "development"))
            .instructions(guide)
            // On the request's own thread, which alone can tell that its caller has left.
            .immediateExecution(true)
            .tools(Lists.transform(new LogTools(clock).all(), this::specify))
            .resources(
                new SyncResourceSpecification(
                    McpSchema.Resource.builder(GUIDE, "query-guide")
                        .description("How to search and query the logs")
                        .mimeType(MediaType.TEXT_MARKDOWN_VALUE)
                        .build(),
                    (context, request) ->
                        McpSchema.ReadResourceResult.builder(
                                List.of(
                                    McpSchema.TextResourceContents.builder(GUIDE, guide)
                                        .mimeType(MediaType.TEXT_MARKDOWN_VALUE)
                                        .build()))
                            .build()))
            .build();
  }

  @Bean
  static SecurityFilterChain mcpChain(ChainBuilder chain) {
    return chain.on(Port.QUERY).allow(Scope.QUERY, MCP).build();
  }

  @PostMapping(MCP)
  @Operation(summary = "Take a message of the Model Context Protocol")
  @RequestBody(
      required = true,
      description = "A JSON-RPC message",
      content = @Content(mediaType = MediaType.APPLICATION_JSON_VALUE))
  @ApiResponse(responseCode = "200", description = "A JSON-RPC response", content = @Content)
  ResponseEntity<Object> message(Identity caller, HttpServletRequest request) throws IOException {
    byte[] body = request.getInputStream().readNBytes(MAX_REQUEST_BYTES + 1);
    if (body.length > MAX_REQUEST_BYTES) {
      throw ErrorCode.TOO_LARGE.error("A message may have %d bytes.", MAX_REQUEST_BYTES);
    }
    return transport.answer(
        body,
        McpTransportContext.create(
            Map.of(CALLER, new Caller(caller, HttpQueries.hasLeft(request)))));
  }

  private SyncToolSpecification specify(LogTools.Tool tool) {
    return new SyncToolSpecification(
        McpSchema.Tool.builder(tool.name(), tool.schema())
            .description(tool.description())
            .annotations(
                McpSchema.ToolAnnotations.builder().readOnlyHint(true).openWorldHint(false).build())
            .build(),
        (context, request) ->
            call(
                tool,
                (Caller) context.get(CALLER),
                requireNonNullElse(request.arguments(), Map.of())));
  }

  /** A failure is a result, so that the model reads its reason and can mend the query. */
  private CallToolResult call(LogTools.Tool tool, Caller caller, Map<String, Object> arguments) {
    CallToolResult.Builder result = CallToolResult.builder();
    try {
      service.serve(
          caller.identity,
          MCP + "/" + tool.name(),
          caller.hasLeft,
          call -> {
            JsonNode given = mapper.valueToTree(arguments);
            call.describe(given.has("query") ? given.get("query").asString() : given.toString());
            result.addTextContent(mapper.writeValueAsString(tool.answer().apply(call, given)));
          });
      return result.isError(false).build();
    } catch (SiglakeException failure) {
      return result.addTextContent(failure.getMessage()).isError(true).build();
    }
  }

  @Override
  public void close() {
    server.close();
  }
}
