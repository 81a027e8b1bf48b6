package org.siglake.page;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.graph.Traverser;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.http.MediaType;
import org.springframework.http.MediaTypeFactory;
import org.webjars.WebJarVersionLocator;

/** The page's files by name. All are read at once, so a request never names a path. Immutable. */
final class PageFiles {
  /** One file, and the tag by which a browser knows that it has it already. */
  @SuppressWarnings("ArrayRecordComponent")
  record Content(byte[] bytes, MediaType type, String etag) {}

  private static final String DIRECTORY = "page/";
  private static final Pattern IMPORT = Pattern.compile("(?m)^import [^;]*?\"(\\.[^\"]+)\";");

  /** What is used of each WebJar. It is served under {@code lib/}, by its last name. */
  private static final Map<String, List<String>> LIBRARIES =
      Map.of(
          "uplot",
          List.of("dist/uPlot.esm.js", "dist/uPlot.min.css"),
          "codemirror",
          List.of(
              "lib/codemirror.js",
              "lib/codemirror.css",
              "mode/sql/sql.js",
              "addon/edit/matchbrackets.js",
              "addon/hint/show-hint.js",
              "addon/hint/show-hint.css"));

  private final Map<String, Content> files = new HashMap<>();

  PageFiles() throws IOException {
    for (Resource own :
        new PathMatchingResourcePatternResolver()
            .getResources("classpath:" + DIRECTORY + "**/*.*")) {
      String url = own.getURL().toString();
      files.put(
          url.substring(url.lastIndexOf("/" + DIRECTORY) + 1 + DIRECTORY.length()), read(own));
    }
    WebJarVersionLocator webJars = new WebJarVersionLocator();
    for (Map.Entry<String, List<String>> library : LIBRARIES.entrySet()) {
      for (String path : library.getValue()) {
        Resource file =
            new ClassPathResource(requireNonNull(webJars.fullPath(library.getKey(), path)));
        files.put("lib/" + file.getFilename(), read(file));
      }
    }
  }

  /** The modules that one needs, directly or not, before it can run. */
  List<String> importsOf(String module) {
    return ImmutableList.copyOf(
        Traverser.forGraph(this::directImports).breadthFirst(directImports(module)));
  }

  private List<String> directImports(String module) {
    return IMPORT
        .matcher(
            new String(requireNonNull(files.get(module), module).bytes(), StandardCharsets.UTF_8))
        .results()
        .map(found -> URI.create(module).resolve(found.group(1)).toString())
        .toList();
  }

  Optional<Content> find(String name) {
    return Optional.ofNullable(files.get(name));
  }

  private static Content read(Resource file) throws IOException {
    byte[] bytes = file.getContentAsByteArray();
    return new Content(
        bytes,
        new MediaType(MediaTypeFactory.getMediaType(file).orElseThrow(), StandardCharsets.UTF_8),
        Hashing.farmHashFingerprint64().hashBytes(bytes).toString());
  }
}
