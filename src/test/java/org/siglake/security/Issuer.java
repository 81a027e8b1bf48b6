package org.siglake.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.factories.DefaultJWSSignerFactory;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.Date;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** An OIDC issuer on loopback, with real keys. */
public final class Issuer implements AutoCloseable {
  static final String AUDIENCE = "siglake";

  private final HttpServer http;
  private volatile JWK key = newKey(UUID.randomUUID().toString());
  private volatile boolean down;
  private final AtomicInteger requests = new AtomicInteger();

  public Issuer() throws IOException {
    http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    serve(
        "/.well-known/openid-configuration",
        () -> "{\"issuer\":\"%1$s\",\"jwks_uri\":\"%1$s/keys\"}".formatted(url()));
    serve("/keys", () -> new JWKSet(key).toString());
    http.start();
  }

  public String url() {
    return "http://127.0.0.1:" + http.getAddress().getPort();
  }

  int requests() {
    return requests.get();
  }

  void rotate() {
    key = newKey(UUID.randomUUID().toString());
  }

  void rotateToEllipticCurve() throws JOSEException {
    key = new ECKeyGenerator(Curve.P_256).keyID(UUID.randomUUID().toString()).generate();
  }

  void setDown(boolean down) {
    this.down = down;
  }

  public JWTClaimsSet.Builder claims(Object tenant, String scopes) {
    return new JWTClaimsSet.Builder()
        .issuer(url())
        .audience(AUDIENCE)
        .subject("tester")
        .expirationTime(Date.from(Instant.now().plusSeconds(3600)))
        .claim("org", tenant)
        .claim("scope", scopes);
  }

  public String sign(JWTClaimsSet.Builder claims) {
    return sign(claims, key);
  }

  /** Signs with a key that has the id of the real one. */
  String forge(JWTClaimsSet.Builder claims) {
    return sign(claims, newKey(key.getKeyID()));
  }

  @Override
  public void close() {
    http.stop(0);
  }

  private static String sign(JWTClaimsSet.Builder claims, JWK with) {
    JWSAlgorithm algorithm = with instanceof RSAKey ? JWSAlgorithm.RS256 : JWSAlgorithm.ES256;
    SignedJWT jwt =
        new SignedJWT(
            new JWSHeader.Builder(algorithm).keyID(with.getKeyID()).build(), claims.build());
    try {
      jwt.sign(new DefaultJWSSignerFactory().createJWSSigner(with, algorithm));
    } catch (JOSEException e) {
      throw new IllegalStateException(e);
    }
    return jwt.serialize();
  }

  private static RSAKey newKey(String id) {
    try {
      return new RSAKeyGenerator(2048).keyID(id).generate();
    } catch (JOSEException e) {
      throw new IllegalStateException(e);
    }
  }

  private void serve(String path, Supplier<String> json) {
    http.createContext(
        path,
        exchange -> {
          requests.incrementAndGet();
          byte[] body = json.get().getBytes(UTF_8);
          exchange.getResponseHeaders().add("Content-Type", "application/json");
          exchange.sendResponseHeaders(down ? 503 : 200, body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });
  }
}
