package org.siglake.otlp;

import static org.siglake.otlp.ProtoFields.BYTES;
import static org.siglake.otlp.ProtoFields.TYPE_BITS;

import io.opentelemetry.proto.common.v1.InstrumentationScope;
import io.opentelemetry.proto.resource.v1.Resource;
import java.io.IOException;
import java.util.List;
import org.siglake.bytes.ByteBuilder;
import org.siglake.otlp.AnyValues.Column;

/** The resource and the scope that the records at hand share. Not thread-safe. */
final class Origin {
  private static final int RESOURCE_ATTRIBUTE =
      Resource.ATTRIBUTES_FIELD_NUMBER << TYPE_BITS | BYTES;
  private static final int SCOPE_NAME = InstrumentationScope.NAME_FIELD_NUMBER << TYPE_BITS | BYTES;
  private static final int SCOPE_ATTRIBUTE =
      InstrumentationScope.ATTRIBUTES_FIELD_NUMBER << TYPE_BITS | BYTES;

  private final AnyValues values;
  private final ByteBuilder resourceMembers = new ByteBuilder();
  private final ByteBuilder scopeMembers = new ByteBuilder();
  private final ByteBuilder scopeName = new ByteBuilder();

  Origin(AnyValues values) {
    this.values = values;
  }

  /** The attributes that have a column go there, and the others are kept as members. */
  void setResource(ProtoFields resource, List<Column> columns) throws IOException {
    values.begin();
    resourceMembers.clear();
    while (resource.next()) {
      if (resource.tag() == RESOURCE_ATTRIBUTE) {
        values.attribute(resource.message(), columns, resourceMembers);
      }
    }
  }

  void setScope(ProtoFields scope, List<Column> columns) throws IOException {
    values.begin();
    scopeName.clear();
    scopeMembers.clear();
    while (scope.next()) {
      if (scope.tag() == SCOPE_ATTRIBUTE) {
        values.attribute(scope.message(), columns, scopeMembers);
      } else if (scope.tag() == SCOPE_NAME) {
        values.setString("scope.name", scope, scopeName);
      }
    }
    if (!scopeName.isEmpty()) {
      scopeMembers
          .append(",\"scope.name\":")
          .appendJsonString(scopeName.array(), 0, scopeName.length());
    }
  }

  /** Empty if the scope has none. */
  ByteBuilder scopeName() {
    return scopeName;
  }

  /** Of two members with one name the later wins, so a record's own must follow these. */
  void appendMembers(ByteBuilder members) {
    members.append(resourceMembers).append(scopeMembers);
  }
}
