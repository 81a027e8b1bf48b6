package org.siglake.security;

import static java.util.Objects.requireNonNull;
import static org.siglake.platform.Roles.INGEST;
import static org.siglake.platform.Roles.QUERY;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.siglake.settings.Flag;
import org.siglake.settings.InvalidSettingException;
import org.siglake.settings.Settings;
import org.siglake.settings.UsedBy;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.bind.Name;
import org.springframework.core.annotation.Order;
import org.springframework.core.convert.converter.Converter;

/** How callers prove who they are, and how their tenant is chosen. */
@ConfigurationProperties(Settings.PREFIX)
@Order(3)
@UsedBy({INGEST, QUERY})
public record IdentitySettings(
    @Flag(help = "Accept this issuer's JWTs.", label = "URL") @Nullable String oidcIssuer,
    @Flag(help = "What a JWT must be for.", label = "NAME") @Nullable String oidcAudience,
    @Flag(help = "The claim that names a JWT's tenant.", label = "CLAIM")
        @Nullable String oidcTenantClaim,
    @Name("oidc-group")
        @DefaultValue
        @Flag(
            help =
                "What a group's members may do, as GROUP=SCOPES[:INDEXES]. With any, a JWT has only what its groups give.",
            label = "GRANT",
            separator = ";",
            converter = GroupGrant.Parser.class)
        List<GroupGrant> oidcGroups,
    @DefaultValue("groups") @Flag(help = "The claim that lists a JWT's groups.", label = "CLAIM")
        String oidcGroupsClaim,
    @UsedBy(QUERY)
        @Flag(help = "The public client as which the web page signs people in.", label = "ID")
        @Nullable String oidcClientId,
    @UsedBy(QUERY)
        @DefaultValue("openid profile email")
        @Flag(help = "What the web page asks the issuer for.", label = "SCOPES")
        String oidcClientScopes,
    @Name("auth-tokens")
        @DefaultValue
        @Flag(help = "Static tokens, separated by commas.", label = "LIST")
        List<String> tokens,
    @Name("auth-tokens-file")
        @Flag(
            help = "Static tokens, each with a subject, a tenant and scopes. Reloaded on change.",
            label = "FILE")
        @Nullable Path tokensFile,
    @UsedBy(INGEST)
        @Name("trust-scope-header")
        @Flag(help = "Let X-Scope-OrgID choose the tenant that a sender writes to.")
        boolean trustsScopeHeader,
    @Name("require-scopes") @Flag(help = "Refuse the tokens that list no scope.")
        boolean requiresScopes,
    @DefaultValue
        @Flag(
            help = "More names under which a server without tokens may be read and managed.",
            label = "NAME",
            converter = HostPattern.class)
        List<String> allowedHosts) {
  /** The issuer of JWTs, and how to read a token's tenant and rights. */
  public record Oidc(
      String issuer,
      String audience,
      @Nullable String tenantClaim,
      String groupsClaim,
      List<GroupGrant> groups) {}

  /** Refuses what would leave a server less guarded than its operator meant. */
  public IdentitySettings {
    tokens = tokens.stream().map(String::strip).toList();
    if (tokens.contains("")) {
      throw new InvalidSettingException("--auth-tokens has no token in it.");
    }
    if (tokensFile != null && !Files.isRegularFile(tokensFile)) {
      throw new InvalidSettingException(
          "--auth-tokens-file names no file. For tokens themselves, use --auth-tokens.");
    }
    if (oidcTenantClaim != null && !tokens.isEmpty()) {
      throw new InvalidSettingException(
          "With --oidc-tenant-claim each token needs a tenant: use --auth-tokens-file, not --auth-tokens.");
    }
    if (oidcClientId != null && oidcGroups.isEmpty() && !requiresScopes) {
      throw new InvalidSettingException(
          "With --oidc-client-id alone, all who can sign in could delete every index. Say who may do what,"
              + " as with --oidc-group '*=query', or set --require-scopes.");
    }
    if (Stream.of(oidcIssuer, oidcAudience, oidcTenantClaim, oidcClientId)
            .anyMatch(Objects::nonNull)
        || !oidcGroups.isEmpty()) {
      checkOidc(oidcIssuer, oidcAudience, oidcTenantClaim);
    } else if (requiresScopes && tokens.isEmpty() && tokensFile == null) {
      throw new InvalidSettingException(
          "--require-scopes needs --oidc-issuer or --auth-tokens-file.");
    }
  }

  public @Nullable Oidc oidc() {
    return oidcIssuer == null
        ? null
        : new Oidc(
            oidcIssuer, requireNonNull(oidcAudience), oidcTenantClaim, oidcGroupsClaim, oidcGroups);
  }

  /** Whether all callers are anonymous. */
  public boolean isOpen() {
    return oidcIssuer == null && tokens.isEmpty() && tokensFile == null;
  }

  /** Without the tokens. */
  @Override
  public String toString() {
    return "IdentitySettings[" + oidc() + ", " + tokensFile + "]";
  }

  private static void checkOidc(
      @Nullable String issuer, @Nullable String audience, @Nullable String tenantClaim) {
    if (issuer == null || audience == null) {
      throw new InvalidSettingException("JWTs need both --oidc-issuer and --oidc-audience.");
    }
    if (!issuer.matches("https?://\\S+")) {
      throw new InvalidSettingException("--oidc-issuer must be a URL, but is '" + issuer + "'.");
    }
    if (audience.isEmpty() || "".equals(tenantClaim)) {
      throw new InvalidSettingException("--oidc-audience and --oidc-tenant-claim cannot be empty.");
    }
  }

  static final class HostPattern implements Converter<String, String> {
    @Override
    public String convert(String text) {
      return AllowedHosts.pattern(text);
    }
  }
}
