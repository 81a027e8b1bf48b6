package org.siglake.sql.execution;

import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;
import org.siglake.sql.execution.EmbeddedEngine.Session;
import org.siglake.sql.plan.scan.TimeConstants;

/**
 * Opens a query's session when it is first needed, which for an answer from metadata may be never.
 * For one thread at a time, but any may {@link #interrupt} it.
 */
public final class LazySession implements TimeConstants, AutoCloseable {
  private final Supplier<Session> opener;
  private volatile @Nullable Session session;

  public LazySession(Supplier<Session> opener) {
    this.opener = opener;
  }

  public Session get() {
    Session open = session;
    if (open == null) {
      open = opener.get();
      session = open;
    }
    return open;
  }

  @Override
  public OptionalLong micros(SqlNode constant) {
    return get().micros(constant);
  }

  public void interrupt() {
    Optional.ofNullable(session).ifPresent(Session::interrupt);
  }

  @Override
  public void close() {
    Optional.ofNullable(session).ifPresent(Session::close);
  }
}
