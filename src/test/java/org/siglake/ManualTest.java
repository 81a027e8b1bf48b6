package org.siglake;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ManualTest {
  private static final Path README = Path.of("README.md");
  private static final Pattern CODE_BLOCK = Pattern.compile("(?ms)^```.*?^```");
  private static final Pattern RELATIVE_LINK = Pattern.compile("]\\((?!https?:)([^)]+)\\)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.+)");

  static List<Path> pages() throws IOException {
    try (Stream<Path> files = Files.walk(Path.of("docs"))) {
      return Stream.concat(Stream.of(README), files.filter(file -> file.toString().endsWith(".md")))
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everyLinkLeadsToAFileAndItsHeading(Path page) throws IOException {
    for (String link : find(RELATIVE_LINK, page)) {
      String[] parts = link.split("#", 2);
      Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
      assertThat(target).as("%s in %s", link, page).exists();
      if (parts.length > 1) {
        assertThat(find(HEADING, target))
            .as("%s in %s", link, page)
            .map(ManualTest::anchorOf)
            .contains(parts[1]);
      }
    }
  }

  @Test
  void readmeLinksToEveryPage() throws IOException {
    assertThat(find(RELATIVE_LINK, README))
        .map(Path::of)
        .containsAll(pages().stream().filter(page -> !page.equals(README)).toList());
  }

  private static List<String> find(Pattern pattern, Path page) throws IOException {
    String prose = CODE_BLOCK.matcher(Files.readString(page)).replaceAll("");
    return pattern.matcher(prose).results().map(match -> match.group(1)).toList();
  }

  /** As GitHub makes it. */
  private static String anchorOf(String heading) {
    return heading.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}_ -]", "").replace(' ', '-');
  }
}
