package org.siglake.ingest.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.http.HttpServletRequest;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.Arrays;
import java.util.List;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.springframework.http.HttpHeaders;
import org.springframework.util.unit.DataSize;

/**
 * A request's body: decompressed, and held to the size limit. A body that cannot be read is the
 * sender's fault, so every failure comes as a {@link SiglakeException}. Not thread-safe.
 */
public final class BodyStream extends InputStream {
  private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);

  private final List<ContentCoding> codings;
  private final DataSize limit;
  private InputStream in;
  private long count;

  private BodyStream(InputStream in, List<ContentCoding> codings, DataSize limit) {
    this.in = in;
    this.codings = codings;
    this.limit = limit;
  }

  public static BodyStream of(HttpServletRequest request, DataSize limit) throws IOException {
    List<ContentCoding> codings =
        ContentCoding.ofHeader(request.getHeader(HttpHeaders.CONTENT_ENCODING));
    BodyStream body = new BodyStream(request.getInputStream(), codings, limit);
    if (codings.isEmpty()) {
      checkSize(request.getContentLengthLong(), limit);
    }
    try {
      for (ContentCoding coding : codings) {
        body.in = coding.decode(body.in);
      }
    } catch (IOException e) {
      body.close();
      throw body.unreadable(e);
    } catch (SiglakeException e) {
      body.close();
      throw retryable(e);
    }
    return body;
  }

  /** The body as UTF-8 text, less the byte-order mark that an editor may have put before it. */
  public InputStream text() throws IOException {
    PushbackInputStream text = new PushbackInputStream(this, BYTE_ORDER_MARK.length);
    byte[] start = text.readNBytes(BYTE_ORDER_MARK.length);
    if (!Arrays.equals(start, BYTE_ORDER_MARK)) {
      text.unread(start);
    }
    if (start.length > 1 && start[0] == 0x1f && start[1] == (byte) 0x8b) {
      throw SiglakeException.invalid("The body is gzip: send it with Content-Encoding: gzip.");
    }
    if (start.length > 1 && (start[0] == 0 || start[1] == 0 || (start[0] & 0xfe) == 0xfe)) {
      throw SiglakeException.invalid("The body looks like UTF-16: send it as UTF-8.");
    }
    return text;
  }

  @Override
  public int read() {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public int read(byte[] buffer, int offset, int length) {
    try {
      int read = in.read(buffer, offset, length);
      count += Math.max(read, 0);
      checkSize(count, limit);
      return read;
    } catch (IOException e) {
      throw unreadable(e);
    } catch (SiglakeException e) {
      throw retryable(e);
    }
  }

  @Override
  public void close() throws IOException {
    in.close();
  }

  /** Also for what a protocol decompresses itself. */
  public static void checkSize(long bytes, DataSize limit) {
    if (bytes > limit.toBytes()) {
      throw ErrorCode.TOO_LARGE.error(
          "The body is larger than the limit of %d bytes after decompression (--max-body-bytes)."
              + " Send smaller batches.",
          limit.toBytes());
    }
  }

  /** No OTLP client retries a 408, and few shippers do. */
  private static SiglakeException retryable(SiglakeException failure) {
    return failure.code() == ErrorCode.TOO_SLOW
        ? ErrorCode.OVERLOADED.error(failure.getMessage())
        : failure;
  }

  private SiglakeException unreadable(IOException cause) {
    String problem = cause instanceof EOFException ? "it is cut short" : cause.getMessage();
    String coding = codings.isEmpty() ? "" : " as " + codings.get(0);
    return ErrorCode.INVALID_INPUT.error(cause, "Cannot read the body%s: %s.", coding, problem);
  }
}
