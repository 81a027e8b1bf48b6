package org.siglake.storage.warehouse;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import org.siglake.storage.CircuitBreaker;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttribute;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.http.Abortable;
import software.amazon.awssdk.http.AbortableInputStream;
import software.amazon.awssdk.http.HttpStatusCode;
import software.amazon.awssdk.services.s3.model.NoSuchBucketException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/**
 * Makes each failure of S3 one that a caller may try again after. It sits in the client, so that
 * the calls that Iceberg makes are covered too.
 */
record S3Failures(CircuitBreaker breaker) implements ExecutionInterceptor {
  /** Marks the call that finds out whether S3 is back. */
  static final ExecutionAttribute<Boolean> PROBE = new ExecutionAttribute<>("SiglakeProbe");

  @Override
  public void beforeExecution(Context.BeforeExecution call, ExecutionAttributes attributes) {
    if (attributes.getAttribute(PROBE) == null) {
      breaker.refuseIfDown();
    }
  }

  @Override
  public Throwable modifyException(Context.FailedExecution call, ExecutionAttributes attributes) {
    Throwable failure = call.exception();
    if (isMissingObject(failure) || attributes.getAttribute(PROBE) != null) {
      return failure;
    }
    // Thrown, since the SDK lets an interceptor return only a failure of the same class.
    throw breaker.failed(failure);
  }

  @Override
  public Optional<InputStream> modifyHttpResponseContent(
      Context.ModifyHttpResponse call, ExecutionAttributes attributes) {
    return call.responseBody()
        .map(
            body ->
                body instanceof Abortable connection
                    ? AbortableInputStream.create(new Body(body, breaker), connection)
                    : new Body(body, breaker));
  }

  private static boolean isMissingObject(Throwable failure) {
    return failure instanceof S3Exception refusal
        && refusal.statusCode() == HttpStatusCode.NOT_FOUND
        && !(refusal instanceof NoSuchBucketException);
  }

  private static final class Body extends FilterInputStream {
    private final CircuitBreaker breaker;

    Body(InputStream body, CircuitBreaker breaker) {
      super(body);
      this.breaker = breaker;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      try {
        return in.read(bytes, offset, length);
      } catch (IOException e) {
        // Not as a SocketException: Iceberg would ask again, and hide why if that failed too.
        throw new IOException(e.getMessage(), breaker.failed(e));
      }
    }
  }
}
