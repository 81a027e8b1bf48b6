package org.siglake.page;

import io.swagger.v3.oas.annotations.Hidden;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URI;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.ErrorCode;
import org.siglake.http.HttpPorts;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.siglake.security.ChainBuilder;
import org.siglake.security.IdentitySettings;
import org.springframework.context.annotation.Bean;
import org.springframework.http.CacheControl;
import org.springframework.http.HttpHeaders;
import org.springframework.http.ResponseEntity;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;

@Hidden
@ServedOn(Port.QUERY)
final class PageController {
  /**
   * Logs are written by strangers. Should one ever be taken for markup, nothing in it could run or
   * call out; and with Trusted Types the browser refuses to take any string for markup.
   */
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'%s;"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'; trusted-types 'none'";

  private final PageFiles files;

  /** Or the browser would find the modules one level of imports at a time. */
  private final String preloads;

  private final String policy;
  private final @Nullable SignIn signIn;
  private final HttpPorts ports;

  /** How the page signs people in, as a public client of the issuer. */
  record SignIn(String issuer, String clientId, String scopes, @Nullable String audience) {}

  /**
   * What the page must know before it has a token.
   *
   * @param ingestPort null where another process has that role
   */
  record PageSettings(@Nullable SignIn signIn, @Nullable Integer ingestPort) {}

  PageController(IdentitySettings identity, HttpPorts ports) throws IOException {
    String issuer = identity.oidcIssuer();
    String client = identity.oidcClientId();
    this.signIn =
        issuer == null || client == null
            ? null
            : new SignIn(issuer, client, identity.oidcClientScopes(), identity.oidcAudience());
    this.policy =
        POLICY.formatted(signIn == null ? "" : " " + URI.create(signIn.issuer).resolve("/"));
    this.ports = ports;
    this.files = new PageFiles();
    this.preloads =
        files.importsOf("main.js").stream()
            .map("<page/%s>; rel=modulepreload"::formatted)
            .collect(Collectors.joining(", "));
  }

  @Bean
  static SecurityFilterChain pageChain(ChainBuilder chain) {
    return chain.on(Port.QUERY).allowEverybody("/", "/page/**").build();
  }

  @GetMapping("/")
  ResponseEntity<byte[]> page(HttpServletResponse response) {
    response.setHeader(HttpHeaders.LINK, preloads);
    return file("/index.html");
  }

  @GetMapping("/page/settings.json")
  PageSettings settings() {
    return new PageSettings(signIn, ports.number(Port.INGEST).orElse(null));
  }

  @GetMapping("/page/{*path}")
  ResponseEntity<byte[]> file(@PathVariable("path") String path) {
    PageFiles.Content file =
        files
            .find(path.replaceFirst("^/", ""))
            .orElseThrow(
                () -> ErrorCode.NOT_FOUND.error("The page has no such file. It starts at /."));
    return ResponseEntity.ok()
        .contentType(file.type())
        .eTag(file.etag())
        .cacheControl(CacheControl.noCache())
        .header("Content-Security-Policy", policy)
        .header("X-Content-Type-Options", "nosniff")
        .header("Referrer-Policy", "same-origin")
        .body(file.bytes());
  }
}
