package org.siglake.tenancy;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How callers prove who they are, and how their tenant is chosen.
 *
 * @param tokens static tokens with every scope and no tenant of their own
 * @param trustsScopeHeader whether ingest may take the tenant from a header, on the sender's word
 */
public record IdentitySettings(
    @Nullable Oidc oidc,
    List<String> tokens,
    @Nullable Path tokensFile,
    boolean trustsScopeHeader,
    boolean requiresScopes) {

  /** The issuer of JWTs, and the claim that names a token's tenant. */
  public record Oidc(String issuer, String audience, @Nullable String tenantClaim) {}

  /** Whether all callers are anonymous. */
  public boolean isOpen() {
    return oidc == null && tokens.isEmpty() && tokensFile == null;
  }

  /** Without the tokens. */
  @Override
  public String toString() {
    return "IdentitySettings[" + oidc + ", " + tokensFile + "]";
  }
}
