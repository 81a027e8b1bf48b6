package org.siglake.security;

import com.google.common.base.Splitter;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.siglake.errors.SiglakeException;
import org.siglake.mapping.IndexLimit;
import org.springframework.core.convert.converter.Converter;

/**
 * What the members of one of the issuer's groups may do.
 *
 * @param group or {@code *} for all of the issuer's users
 */
public record GroupGrant(String group, Set<Scope> scopes, IndexLimit limit) {
  /** A group's name may have any character, as those from LDAP do. */
  private static final Pattern FORM = Pattern.compile("(.+)=([^=:]+)(?::([^=]+))?");

  private static final Splitter COMMA = Splitter.on(',').trimResults();

  /** For each scope that any of some groups has, the indexes that it has it for. */
  static Map<Scope, IndexLimit> rights(List<GroupGrant> grants, Set<String> groups) {
    Map<Scope, IndexLimit> rights = new EnumMap<>(Scope.class);
    for (GroupGrant grant : grants) {
      if (grant.group.equals("*") || groups.contains(grant.group)) {
        grant.scopes.forEach(scope -> rights.merge(scope, grant.limit, IndexLimit::or));
      }
    }
    return rights;
  }

  static final class Parser implements Converter<String, GroupGrant> {
    @Override
    public GroupGrant convert(String text) {
      Matcher parts = FORM.matcher(text.strip().replaceAll("(?<=[=,] ?)" + Scope.PREFIX, ""));
      if (!parts.matches()) {
        throw SiglakeException.invalid(
            "'%s' is not GROUP=SCOPES or GROUP=SCOPES:INDEXES, as in shop=query,admin:shop-*",
            text);
      }
      return new GroupGrant(
          parts.group(1).strip(),
          COMMA.splitToStream(parts.group(2)).map(Parser::scope).collect(Collectors.toSet()),
          parts.group(3) == null
              ? IndexLimit.ALL
              : IndexLimit.of(COMMA.splitToList(parts.group(3))));
    }

    private static Scope scope(String name) {
      return Stream.of(Scope.values())
          .filter(scope -> scope.toString().equals(Scope.PREFIX + name))
          .findAny()
          .orElseThrow(
              () -> SiglakeException.invalid("'%s' is no scope: use ingest, query or admin", name));
    }
  }
}
