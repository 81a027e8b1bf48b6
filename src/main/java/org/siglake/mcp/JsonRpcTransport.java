package org.siglake.mcp;

import static java.util.Objects.requireNonNull;

import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.server.McpStatelessServerHandler;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.ErrorCodes;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCRequest;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCResponse;
import io.modelcontextprotocol.spec.McpStatelessServerTransport;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import reactor.core.publisher.Mono;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Hands one message after another to the SDK's server. The SDK's own servlet would answer a
 * malformed one with a stack trace. Thread-safe.
 */
final class JsonRpcTransport implements McpStatelessServerTransport {
  private static final JsonMapper JSON = JsonMapper.shared();

  private volatile @Nullable McpStatelessServerHandler handler;

  @Override
  public void setMcpHandler(McpStatelessServerHandler server) {
    handler = server;
  }

  @Override
  public Mono<Void> closeGracefully() {
    return Mono.empty();
  }

  ResponseEntity<Object> answer(byte[] body, McpTransportContext context) {
    JsonNode message;
    try {
      message = JSON.readTree(body);
    } catch (JacksonException e) {
      return refuse(null, ErrorCodes.PARSE_ERROR, "The body is not valid JSON.");
    }
    JsonNode id = message.path("id");
    if (!message.path("method").isString()
        || !(id.isMissingNode() || id.isString() || id.isInt() || id.isLong())) {
      return refuse(
          null,
          ErrorCodes.INVALID_REQUEST,
          "Send one JSON-RPC request: an object with \"method\", and a string or a whole number as its \"id\".");
    }
    if (id.isMissingNode()) {
      // A notification, which changes nothing where there is no session.
      return ResponseEntity.accepted().build();
    }
    String method = message.get("method").asString();
    Object key = JSON.treeToValue(id, Object.class);
    Object parameters =
        message.hasNonNull("params")
            ? JSON.treeToValue(message.get("params"), Object.class)
            : Map.of();
    try {
      JSONRPCResponse response =
          requireNonNull(handler)
              .handleRequest(
                  context, new JSONRPCRequest(McpSchema.JSONRPC_VERSION, method, key, parameters))
              .block();
      return json(HttpStatus.OK, requireNonNull(response));
    } catch (JacksonException | IllegalArgumentException e) {
      return refuse(
          key, ErrorCodes.INVALID_PARAMS, "The params are not those of %s.".formatted(method));
    }
  }

  private static ResponseEntity<Object> refuse(@Nullable Object id, int code, String reason) {
    ObjectNode refusal =
        JSON.createObjectNode().put("jsonrpc", McpSchema.JSONRPC_VERSION).putPOJO("id", id);
    refusal.putObject("error").put("code", code).put("message", reason);
    return json(id == null ? HttpStatus.BAD_REQUEST : HttpStatus.OK, refusal);
  }

  private static ResponseEntity<Object> json(HttpStatus status, Object message) {
    return ResponseEntity.status(status)
        .contentType(MediaType.APPLICATION_JSON)
        .body(JSON.writeValueAsBytes(message));
  }
}
