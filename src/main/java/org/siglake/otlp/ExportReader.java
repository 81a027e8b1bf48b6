package org.siglake.otlp;

import static org.siglake.otlp.ProtoFields.BYTES;
import static org.siglake.otlp.ProtoFields.TYPE_BITS;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import org.siglake.bytes.ByteBuilder;

/**
 * Streams the records out of one export request in protobuf, one record in memory at a time. Not
 * thread-safe.
 *
 * <p>A request is groups within groups. Each has its context in field 1 and its members in field 2:
 * a resource and its scopes, then a scope and its records.
 */
final class ExportReader {
  private static final int RESOURCE_GROUP = 1 << TYPE_BITS | BYTES;
  private static final int CONTEXT = 1 << TYPE_BITS | BYTES;
  private static final int MEMBER = 2 << TYPE_BITS | BYTES;

  private final RecordRows rows;
  private final LongConsumer reserve;
  private final long maxRecordBytes;
  private long refused;
  private String firstRefusal = "";

  /** The records that were over a limit, and why the first was. */
  record Refusals(long count, String reason) {}

  private interface Context {
    void set(ProtoFields fields) throws IOException;
  }

  private interface Member {
    void read(CodedInputStream in, int length) throws IOException;
  }

  ExportReader(RecordRows rows, LongConsumer reserve, long maxRecordBytes) {
    this.rows = rows;
    this.reserve = reserve;
    this.maxRecordBytes = maxRecordBytes;
  }

  Refusals read(CodedInputStream in) throws IOException {
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      if (tag == RESOURCE_GROUP) {
        readGroup(in, in.readRawVarint32(), rows::resource, this::readScopeGroup);
      } else {
        in.skipField(tag);
      }
    }
    return new Refusals(refused, firstRefusal);
  }

  private void readScopeGroup(CodedInputStream in, int length) throws IOException {
    readGroup(in, length, rows::scope, this::readRecord);
  }

  private void readGroup(CodedInputStream in, int length, Context context, Member member)
      throws IOException {
    int outerLimit = in.pushLimit(length);
    // Fields may come in any order. Members that come before their context have to wait for it.
    List<byte[]> early = new ArrayList<>();
    // A context that comes in several parts is merged by reading them as one.
    ByteBuilder parts = new ByteBuilder();
    boolean hasContext = false;
    boolean streaming = false;
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      if (tag == CONTEXT && streaming) {
        throw new InvalidProtocolBufferException(
            "a resource or a scope comes again after its records. Send it once.");
      } else if (tag == CONTEXT) {
        parts.append(readHeld(in));
        hasContext = true;
      } else if (tag == MEMBER && hasContext && early.isEmpty()) {
        if (!streaming) {
          context.set(new ProtoFields(parts.array(), 0, parts.length()));
          streaming = true;
        }
        member.read(in, in.readRawVarint32());
      } else if (tag == MEMBER) {
        early.add(readHeld(in));
      } else {
        in.skipField(tag);
      }
    }
    if (in.getBytesUntilLimit() > 0) {
      throw new InvalidProtocolBufferException("it is cut short");
    }
    in.popLimit(outerLimit);
    if (!streaming) {
      context.set(new ProtoFields(parts.array(), 0, parts.length()));
    }
    for (byte[] waiting : early) {
      member.read(CodedInputStream.newInstance(waiting), waiting.length);
    }
  }

  private void readRecord(CodedInputStream in, int length) throws IOException {
    if (length > maxRecordBytes) {
      in.skipRawBytes(length);
      refuse("it is larger than the limit of " + maxRecordBytes + " bytes (--max-document-bytes)");
      return;
    }
    try {
      rows.addRecord(new ProtoFields(in.readRawBytes(length)));
    } catch (AnyValues.OverLimitException e) {
      refuse(String.valueOf(e.getMessage()));
    }
  }

  private byte[] readHeld(CodedInputStream in) throws IOException {
    byte[] bytes = in.readByteArray();
    reserve.accept(bytes.length);
    return bytes;
  }

  private void refuse(String reason) {
    if (refused++ == 0) {
      firstRefusal = "A record was refused: " + reason + ".";
    }
  }
}
