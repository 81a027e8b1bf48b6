package org.siglake.storage.warehouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.RangeReadable;
import org.apache.iceberg.io.SeekableInputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.errors.SiglakeException;
import org.siglake.storage.LocalDisk;
import org.siglake.testing.Services;
import org.springframework.util.unit.DataSize;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;

@Tag("services")
class S3WarehouseTest extends WarehouseContract {
  private final Services services = new Services();
  @TempDir Path cache;
  private Warehouse warehouse;

  @BeforeEach
  void open() throws IOException {
    warehouse = open(services.bucket());
  }

  @AfterEach
  void close() {
    warehouse.close();
  }

  @Override
  Warehouse warehouse() {
    return warehouse;
  }

  @Test
  void writesAFileInPartsAndReadsItByRange() throws IOException {
    String location = warehouse.createTableLocation("acme", "logs") + "/data/large";
    byte[] bytes = new byte[50 << 20];
    new Random(1).nextBytes(bytes);
    try (OutputStream out = warehouse.newOutputFile(location).create()) {
      out.write(bytes);
    }

    byte[] tail = new byte[100];
    try (SeekableInputStream in = warehouse.newInputFile(location).newStream()) {
      assertThat(in.read()).isEqualTo(Byte.toUnsignedInt(bytes[0]));
      ((RangeReadable) in).readTail(tail);
    }
    assertThat(tail).isEqualTo(Arrays.copyOfRange(bytes, bytes.length - 100, bytes.length));
  }

  @Test
  void listsPastTheMarkersThatOtherToolsMakeForFolders() throws IOException {
    try (S3Client s3 = services.s3()) {
      s3.putObject(
          put -> put.bucket(services.bucket()).key("acme/logs/data/"), RequestBody.empty());
    }
    assertThat(warehouse.list(WarehouseKey.ROOT)).isEmpty();
  }

  @Test
  void tellsAMissingFileFromAMissingBucket() throws IOException {
    String location = "s3://old/acme/logs/data/none";
    assertThat(warehouse.newInputFile(location).exists()).isFalse();
    try (InputStream in = warehouse.newInputFile(location).newStream()) {
      assertThatThrownBy(in::read).isInstanceOf(NotFoundException.class);
    }

    try (Warehouse nowhere = open("no-such-bucket")) {
      assertThatThrownBy(nowhere::requireAnswer).hasMessageContaining("bucket does not exist");
      assertThatThrownBy(() -> RecordStore.in(nowhere).read("a"))
          .isInstanceOf(SiglakeException.class)
          .hasMessageContaining("bucket does not exist");
    }
  }

  private Warehouse open(String bucket) throws IOException {
    WarehouseAddress address =
        new WarehouseAddress.S3(
            URI.create("s3://" + bucket),
            services.endpoint(),
            null,
            true,
            cache,
            DataSize.ofMegabytes(1));
    return Warehouse.open(new LocalDisk(), address, new SimpleMeterRegistry());
  }
}
