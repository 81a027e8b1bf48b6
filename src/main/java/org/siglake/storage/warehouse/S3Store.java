package org.siglake.storage.warehouse;

import com.google.common.base.Splitter;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOConsumer;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.jspecify.annotations.Nullable;
import org.siglake.storage.CircuitBreaker;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Object;
import software.amazon.awssdk.services.s3.paginators.ListObjectsV2Iterable;

/** A warehouse in a bucket. A folder there is no more than the start of some keys. Thread-safe. */
final class S3Store implements ObjectStore {
  private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(5);
  private static final WarehouseKey ABSENT = RecordStore.ROOT.child("probe");

  private static final WarehouseKey WRITE_CHECK = ABSENT.parent().child("write-check");

  private final String bucket;
  private final WarehouseKey root;
  private final CircuitBreaker breaker = new CircuitBreaker("warehouse", this::probe);
  private final S3Client client;
  private final S3FileIO files;

  S3Store(WarehouseAddress.S3 address) {
    this.bucket = address.uri().getAuthority();
    this.root =
        new WarehouseKey(Splitter.on('/').omitEmptyStrings().splitToList(address.uri().getPath()));
    this.client = S3Clients.open(address, new S3Failures(breaker));
    // Without a second supplier Iceberg would load its own factory, and all of AWS with it.
    this.files =
        new S3FileIO(
            () -> client,
            () -> {
              throw new UnsupportedOperationException("There is no asynchronous client");
            });
  }

  @Override
  public Optional<CircuitBreaker> breaker() {
    return Optional.of(breaker);
  }

  /**
   * Through a stream of Iceberg's, since the first of these adds a shutdown hook, which it could
   * not do for the last commit of a process that is stopping.
   */
  @Override
  public void verify() throws IOException {
    output(WRITE_CHECK).createOrOverwrite().close();
  }

  @Override
  public String location(WarehouseKey key) {
    return "s3://" + bucket + "/" + objectKey(key);
  }

  @Override
  public InputFile input(WarehouseKey file) {
    return files.newInputFile(location(file));
  }

  @Override
  public InputFile input(WarehouseKey file, long length) {
    return files.newInputFile(location(file), length);
  }

  @Override
  public OutputFile output(WarehouseKey file) {
    return files.newOutputFile(location(file));
  }

  @Override
  public Optional<InputStream> open(WarehouseKey file) {
    return get(request(file));
  }

  /** From a local draft, since closing one of Iceberg's streams stores whatever it has got. */
  @Override
  public void replace(WarehouseKey file, IOConsumer<OutputStream> content) throws IOException {
    Path draft = Files.createTempFile("siglake-", ".upload");
    try {
      try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(draft))) {
        content.accept(out);
      }
      client.putObject(request -> request.bucket(bucket).key(objectKey(file)), draft);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  @Override
  public void createFolder(WarehouseKey folder) {}

  @Override
  public List<ListedFile> files(WarehouseKey folder) {
    return files(folder, list(folder, "/"));
  }

  @Override
  public List<ListedFile> allFiles(WarehouseKey folder) {
    return files(folder, list(folder, null));
  }

  @Override
  public List<WarehouseKey> folders(WarehouseKey parent) {
    return list(parent, "/").commonPrefixes().stream()
        .map(CommonPrefix::prefix)
        .flatMap(prefix -> key(parent, prefix.substring(0, prefix.length() - 1)).stream())
        .toList();
  }

  @Override
  public void delete(WarehouseKey file) {
    files.deleteFile(location(file));
  }

  /** One by one, as stores disagree on the checksum that a request for many must carry. */
  @Override
  public void deleteFolder(WarehouseKey folder) {
    allFiles(folder).forEach(file -> delete(file.key()));
  }

  @Override
  public void close() {
    files.close();
    client.close();
  }

  /** Unlike HEAD, a GET tells a missing key from a missing bucket. */
  private void probe() throws IOException {
    Optional<InputStream> body =
        get(
            request(ABSENT)
                .overrideConfiguration(
                    call ->
                        call.apiCallTimeout(PROBE_TIMEOUT)
                            .putExecutionAttribute(S3Failures.PROBE, true)));
    if (body.isPresent()) {
      body.get().close();
    }
  }

  private GetObjectRequest.Builder request(WarehouseKey file) {
    return GetObjectRequest.builder().bucket(bucket).key(objectKey(file));
  }

  private Optional<InputStream> get(GetObjectRequest.Builder request) {
    try {
      return Optional.of(client.getObject(request.build()));
    } catch (NoSuchKeyException e) {
      return Optional.empty();
    }
  }

  private ListObjectsV2Iterable list(WarehouseKey folder, @Nullable String delimiter) {
    return client.listObjectsV2Paginator(
        request -> request.bucket(bucket).prefix(prefix(folder)).delimiter(delimiter));
  }

  private List<ListedFile> files(WarehouseKey folder, ListObjectsV2Iterable listing) {
    List<ListedFile> found = new ArrayList<>();
    for (S3Object object : listing.contents()) {
      key(folder, object.key())
          .ifPresent(key -> found.add(new ListedFile(key, object.size(), object.lastModified())));
    }
    return found;
  }

  /** Some objects have no key, such as the markers that other tools make for folders. */
  private Optional<WarehouseKey> key(WarehouseKey folder, String objectKey) {
    String[] names = objectKey.substring(prefix(folder).length()).split("/", -1);
    return Stream.of(names).allMatch(WarehouseKey::isName)
        ? Optional.of(folder.child(names))
        : Optional.empty();
  }

  private String prefix(WarehouseKey folder) {
    String key = objectKey(folder);
    return key.isEmpty() ? "" : key + "/";
  }

  private String objectKey(WarehouseKey key) {
    return root.child(key.names().toArray(String[]::new)).toString();
  }
}
