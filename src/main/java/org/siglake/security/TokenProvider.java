package org.siglake.security;

import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.security.authentication.AuthenticationProvider;
import org.springframework.security.core.Authentication;

/** Knows one kind of token, in whichever way it was sent. */
interface TokenProvider extends AuthenticationProvider {
  /** Returns nothing to leave a token to the next provider, and throws to refuse it. */
  Optional<Caller> find(String token);

  @Override
  default @Nullable Authentication authenticate(Authentication credentials) {
    return ((Credentials) credentials)
        .getCredentials().stream()
            .flatMap(token -> find(token).stream())
            .findFirst()
            .map(caller -> caller.authenticated(Set.of()))
            .orElse(null);
  }

  @Override
  default boolean supports(Class<?> type) {
    return type == Credentials.class;
  }
}
