package org.siglake.sql.duckdb;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import org.duckdb.DuckDBConnection;

/**
 * Interrupts whatever a connection is doing. The driver's {@code Statement.cancel} does nothing
 * while rows are being fetched, and that is when a streamed query does most of its work. So this
 * makes the native call behind it, which only sets a flag.
 */
final class Interrupter {
  private final Field reference;
  private final Method interrupt;

  /** Fails with a driver that lacks the call, so that no server runs without it. */
  Interrupter() {
    try {
      reference = DuckDBConnection.class.getDeclaredField("connRef");
      interrupt =
          Class.forName("org.duckdb.DuckDBNative")
              .getDeclaredMethod("duckdb_jdbc_interrupt", ByteBuffer.class);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("This DuckDB driver cannot be interrupted", e);
    }
    reference.setAccessible(true);
    interrupt.setAccessible(true);
  }

  /** The connection must be open, and stay so until this returns. */
  void interrupt(DuckDBConnection connection) {
    try {
      interrupt.invoke(null, reference.get(connection));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot interrupt DuckDB", e);
    }
  }
}
