package org.siglake.backup;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ObjectArrays;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.testing.Commands;
import org.siglake.testing.PyIceberg;
import org.siglake.testing.Services;
import org.siglake.testing.TestServer;
import software.amazon.awssdk.services.s3.S3Client;

/** From Postgres and S3 into a bucket, and from there to other places, where PyIceberg reads. */
@Tag("services")
class BackupsUnderLoadTest {
  @TempDir Path directory;

  @Test
  void eachOfTenHasEveryRowThatWasAcknowledgedBeforeIt() throws IOException {
    Services source = new Services();
    String place = "s3://" + source.bucket() + "/backups";
    Map<String, Integer> backups = new LinkedHashMap<>();
    Path data = directory.resolve("data");
    try (TestServer server = TestServer.start(data, source.flags("--merge-quiet-secs=1"));
        Load load = new Load(server)) {
      while (backups.size() < 10) {
        int rows = load.acknowledged();
        backups.put(
            run("backup", data, source.flags(place)).replaceFirst("(?s).*backup (\\S+):.*", "$1"),
            rows);
      }
    }
    try (S3Client s3 = source.s3()) {
      s3.listObjectsV2Paginator(request -> request.bucket(source.bucket()).prefix("logs/"))
          .contents()
          .forEach(
              object ->
                  s3.deleteObject(request -> request.bucket(source.bucket()).key(object.key())));
    }

    boolean toServices = false;
    for (Map.Entry<String, Integer> backup : backups.entrySet()) {
      toServices = !toServices;
      String[] flags =
          toServices ? new Services().flags() : new String[] {"--s3-endpoint=" + source.endpoint()};
      Path restored = directory.resolve(backup.getKey());
      run(
          "restore",
          restored,
          ObjectArrays.concat(
              flags, new String[] {place, "--backup=" + backup.getKey()}, String.class));

      assertThat(run("check", restored, flags)).contains("Problems: 0");
      try (TestServer server = TestServer.start(restored, flags)) {
        long rows = Load.assertHas(server, backup.getValue());
        assertThat(PyIceberg.read(server, "true", directory)).hasSize((int) rows);
      }
    }
  }

  private static String run(String command, Path data, String... more) {
    return Commands.run(
        Stream.concat(Stream.of(command, "--data-dir=" + data), Stream.of(more)).toList());
  }
}
