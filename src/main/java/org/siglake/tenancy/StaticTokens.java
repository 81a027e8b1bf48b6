package org.siglake.tenancy;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.siglake.platform.SiglakeException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The tokens that an operator has handed out. They are looked up by their digest, so the time that
 * takes tells nothing of a secret. Thread-safe.
 */
final class StaticTokens {
  private static final Logger LOG = LoggerFactory.getLogger(StaticTokens.class);
  private static final Caller LISTED =
      new Caller("static-token", null, null, EnumSet.allOf(Scope.class));

  private final IdentitySettings settings;
  private volatile Map<HashCode, Caller> callers = Map.of();
  private String lastProblem = "";

  /** Fails if the file cannot be read. */
  StaticTokens(IdentitySettings settings) {
    this.settings = settings;
    this.callers = load();
  }

  Optional<Caller> find(String token) {
    return Optional.ofNullable(callers.get(digest(token)));
  }

  /** A file that is half written, or wrong, must not lock every shipper out. */
  synchronized void reload() {
    try {
      Map<HashCode, Caller> loaded = load();
      if (!loaded.equals(callers) || !lastProblem.isEmpty()) {
        LOG.info("Read --auth-tokens-file again. Static tokens now valid: {}", loaded.size());
      }
      callers = loaded;
      lastProblem = "";
    } catch (SiglakeException e) {
      if (!e.getMessage().equals(lastProblem)) {
        LOG.error("{} The tokens that were read before stay valid.", e.getMessage());
      }
      lastProblem = e.getMessage();
    }
  }

  private Map<HashCode, Caller> load() {
    Map<HashCode, Caller> loaded = new HashMap<>();
    settings.tokens().forEach(token -> loaded.put(digest(token), LISTED));
    Path file = settings.tokensFile();
    try {
      if (file != null) {
        TokenFile.parse(Files.readAllBytes(file))
            .forEach((token, caller) -> loaded.put(digest(token), caller));
      }
      return loaded;
    } catch (IOException e) {
      throw SiglakeException.invalid("Cannot read --auth-tokens-file: " + e + ".");
    } catch (SiglakeException e) {
      throw SiglakeException.invalid(
          "Cannot use --auth-tokens-file " + file + ": " + e.getMessage());
    }
  }

  private static HashCode digest(String token) {
    return Hashing.sha256().hashString(token, UTF_8);
  }
}
