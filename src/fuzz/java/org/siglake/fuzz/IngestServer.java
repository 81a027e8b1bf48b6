package org.siglake.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.siglake.mapping.IndexId;
import org.siglake.mapping.frame.FramePayload;
import org.siglake.storage.Disk;
import org.siglake.tenancy.TenantId;
import org.siglake.testing.Frames;
import org.siglake.testing.HookedDisk;
import org.siglake.testing.TestServer;
import org.siglake.wal.Lane;
import org.siglake.wal.Wal;
import org.siglake.wal.format.SegmentId;
import org.springframework.util.FileSystemUtils;

/** An ingest server that shows what each request has put in the WAL, and then forgets it. */
final class IngestServer implements AutoCloseable {
  static final int MAX_DEPTH = 8;

  private final Set<Path> written = ConcurrentHashMap.newKeySet();
  private final TestServer server;
  private final Wal wal;

  /** An answer, and the frames that came of its request, by their index. */
  record Outcome(HttpResponse<byte[]> answer, Map<String, List<FramePayload>> frames) {
    int status() {
      return answer.statusCode();
    }

    String text() {
      return new String(answer.body(), UTF_8);
    }

    void assertRefused() {
      assertThat(status()).as(this::text).isEqualTo(400);
      assertThat(frames).as("what a refused request wrote").isEmpty();
    }
  }

  IngestServer(Path directory, int maxDocumentBytes) {
    HookedDisk disk = new HookedDisk();
    disk.inject(
        (operation, path) -> {
          if (operation.equals("write") && path.toString().endsWith(".wal")) {
            written.add(path);
          }
        });
    wal = new Wal(disk, directory.resolve("wal"));
    server =
        TestServer.startRole(
            "ingest-server",
            directory,
            context ->
                context.registerBean(
                    "hookedDisk", Disk.class, () -> disk, bean -> bean.setPrimary(true)),
            "--wal-max-events=1",
            "--max-document-depth=" + MAX_DEPTH,
            "--ignore-pipelines=*",
            "--max-document-bytes=" + maxDocumentBytes);
  }

  Outcome post(String path, String contentType, byte[] body) throws IOException {
    HttpResponse<byte[]> answer =
        TestServer.send(
            "POST",
            server.ingestUrl() + path,
            body,
            HttpResponse.BodyHandlers.ofByteArray(),
            "Content-Type",
            contentType);
    Map<String, List<FramePayload>> frames = new HashMap<>();
    for (Path active : List.copyOf(written)) {
      if (Files.exists(active)) {
        // The request nearly always seals its segment itself, before it is answered.
        await().until(() -> Files.notExists(active));
      }
      Path lane = active.getParent().getParent();
      String index = lane.getFileName().toString();
      frames.put(index, read(new Lane(TenantId.DEFAULT, new IndexId(index))));
      FileSystemUtils.deleteRecursively(lane);
    }
    written.clear();
    return new Outcome(answer, frames);
  }

  private List<FramePayload> read(Lane lane) throws IOException {
    List<FramePayload> frames = new ArrayList<>();
    for (SegmentId id : wal.sealedBacklog(lane).sealed()) {
      frames.addAll(Frames.read(wal, lane, id));
    }
    return frames;
  }

  @Override
  public void close() {
    server.close();
  }
}
