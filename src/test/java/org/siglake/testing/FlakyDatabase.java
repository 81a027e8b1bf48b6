package org.siglake.testing;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;

/** A real database whose updates can be held up, or can fail before or after they apply. */
public final class FlakyDatabase {
  private final DataSource real;
  private volatile Hook before = () -> {};
  private volatile Hook after = () -> {};

  /**
   * Runs around an update, or the commit of several. An exception reaches the caller as a dropped
   * connection.
   */
  public interface Hook {
    void run() throws Exception;
  }

  public FlakyDatabase(DataSource real) {
    this.real = real;
  }

  public static Hook once(Hook hook) {
    AtomicBoolean done = new AtomicBoolean();
    return () -> {
      if (!done.getAndSet(true)) {
        hook.run();
      }
    };
  }

  public void beforeUpdate(Hook hook) {
    before = hook;
  }

  public void afterUpdate(Hook hook) {
    after = hook;
  }

  public DataSource dataSource() {
    return wrap(DataSource.class, real);
  }

  private <T> T wrap(Class<T> type, Object target) {
    return type.cast(
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              boolean update = method.getName().matches("executeUpdate|commit");
              run(update, before);
              Object result;
              try {
                result = method.invoke(target, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
              run(update, after);
              Class<?> returned = method.getReturnType();
              boolean leadsToUpdates =
                  returned == Connection.class || returned == PreparedStatement.class;
              return leadsToUpdates ? wrap(returned, result) : result;
            }));
  }

  private static void run(boolean update, Hook hook) throws SQLException {
    try {
      if (update) {
        hook.run();
      }
    } catch (Exception e) {
      throw new SQLTransientConnectionException("The connection dropped", "08006", e);
    }
  }
}
