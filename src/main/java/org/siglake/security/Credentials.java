package org.siglake.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.security.authentication.AbstractAuthenticationToken;
import org.springframework.security.core.authority.AuthorityUtils;

/** The secret of an {@code Authorization} header, in each of the ways that shippers send one. */
final class Credentials extends AbstractAuthenticationToken {

  private final String authorization;

  Credentials(@Nullable String authorization) {
    super(AuthorityUtils.NO_AUTHORITIES);
    this.authorization = requireNonNullElse(authorization, "");
  }

  @Override
  public @Nullable Object getPrincipal() {
    return null;
  }

  /** What the secret may be, the likeliest first. */
  @Override
  public List<String> getCredentials() {
    String[] words = authorization.strip().split(" +", 2);
    if (words.length < 2) {
      return List.of();
    }
    return switch (words[0].toLowerCase(Locale.ROOT)) {
      case "bearer" -> List.of(words[1]);
      case "basic" -> afterColon(words[1]).stream().toList();
      // Elastic's shippers take "id:key" and encode it. Others send the key as it is.
      case "apikey" -> Stream.concat(Stream.of(words[1]), afterColon(words[1]).stream()).toList();
      default -> List.of();
    };
  }

  private static Optional<String> afterColon(String base64) {
    try {
      String[] pair = new String(Base64.getDecoder().decode(base64), UTF_8).split(":", 2);
      return pair.length == 2 ? Optional.of(pair[1]) : Optional.empty();
    } catch (IllegalArgumentException notBase64) {
      return Optional.empty();
    }
  }
}
