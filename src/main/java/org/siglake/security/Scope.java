package org.siglake.security;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import org.springframework.security.core.GrantedAuthority;

/** What a credential may be used for. None includes another. */
public enum Scope implements GrantedAuthority {
  INGEST,
  QUERY,
  ADMIN;

  static final String PREFIX = "siglake:";

  @Override
  public String getAuthority() {
    return toString();
  }

  @JsonValue
  @Override
  public String toString() {
    return PREFIX + name().toLowerCase(Locale.ROOT);
  }
}
