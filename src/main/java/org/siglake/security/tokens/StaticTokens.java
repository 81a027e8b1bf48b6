package org.siglake.security.tokens;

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
import org.jspecify.annotations.Nullable;
import org.siglake.errors.SiglakeException;
import org.siglake.security.Caller;
import org.siglake.security.IdentitySettings;
import org.siglake.security.Scope;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The tokens that an operator has handed out. They are looked up by their digest, so the time that
 * takes tells nothing of a secret. Thread-safe.
 */
public final class StaticTokens {
  private static final Logger LOG = LoggerFactory.getLogger(StaticTokens.class);
  private static final Caller LISTED =
      new Caller("static-token", null, null, EnumSet.allOf(Scope.class), Map.of());

  /** The valid tokens, and what is wrong with the file, if anything. */
  private record Reading(Map<HashCode, Caller> callers, @Nullable String problem) {}

  private final IdentitySettings settings;
  private Map<String, Caller> lastSoundFile = Map.of();
  private volatile Reading current;

  /** Fails if the file cannot be read. */
  public StaticTokens(IdentitySettings settings) {
    this.settings = settings;
    this.current = read();
    if (current.problem() != null) {
      throw SiglakeException.invalid(current.problem());
    }
  }

  public Optional<Caller> find(String token) {
    return Optional.ofNullable(current.callers().get(digest(token)));
  }

  public boolean isFileBroken() {
    return current.problem() != null;
  }

  public synchronized void reload() {
    Reading reading = read();
    if (reading.equals(current)) {
      return;
    }
    current = reading;
    int valid = reading.callers().size();
    if (reading.problem() == null) {
      LOG.info("Read --auth-tokens-file again. Static tokens now valid: {}", valid);
    } else {
      LOG.error("{} Static tokens that stay valid until then: {}", reading.problem(), valid);
    }
  }

  /** A mistake in the file must neither lock every shipper out, nor undo a revocation. */
  private Reading read() {
    Path file = settings.tokensFile();
    if (file == null) {
      return reading(Map.of(), null);
    }
    byte[] json;
    try {
      json = Files.readAllBytes(file);
    } catch (IOException e) {
      return reading(Map.of(), "Cannot read --auth-tokens-file: " + e + ". Put it back.");
    }
    try {
      lastSoundFile = TokenFile.parse(json);
      return reading(lastSoundFile, null);
    } catch (SiglakeException e) {
      return reading(
          BrokenTokenFile.unchanged(lastSoundFile, new String(json, UTF_8)),
          "Cannot use --auth-tokens-file %s: %s Mend it.".formatted(file, e.getMessage()));
    }
  }

  private Reading reading(Map<String, Caller> fromFile, @Nullable String problem) {
    Map<HashCode, Caller> callers = new HashMap<>();
    settings.tokens().forEach(token -> callers.put(digest(token), LISTED));
    fromFile.forEach((token, caller) -> callers.put(digest(token), caller));
    return new Reading(callers, problem);
  }

  private static HashCode digest(String token) {
    return Hashing.sha256().hashString(token, UTF_8);
  }
}
