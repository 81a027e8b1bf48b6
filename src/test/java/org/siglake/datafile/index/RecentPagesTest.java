package org.siglake.datafile.index;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.parquet.format.PageHeader;
import org.junit.jupiter.api.Test;
import org.siglake.datafile.parquet.PageStore;

class RecentPagesTest {
  private final RecentPages pages = new RecentPages(1 << 20);
  private final List<String> decompressed = new ArrayList<>();

  @Test
  void pageIsDecompressedOnceUntilItsFileIsForgotten() throws IOException {
    assertThat(read("a", 1)).containsExactly("a0");
    assertThat(read("b", 1)).containsExactly("b0");
    assertThat(read("a", 1)).containsExactly("a0");
    pages.forget(Set.of("a"));
    read("a", 1);
    read("b", 1);

    assertThat(decompressed).containsExactly("a0", "b0", "a0");
  }

  @Test
  void longReadKeepsOnlyItsFirstPagesAndOverwritesNoneOfThem() throws IOException {
    List<String> first = read("a", 6);
    decompressed.clear();

    assertThat(read("a", 6)).isEqualTo(first).containsExactly("a0", "a1", "a2", "a3", "a4", "a5");
    assertThat(decompressed).containsExactly("a4", "a5");
  }

  private List<String> read(String file, int count) throws IOException {
    PageStore store = pages.store(file);
    List<String> texts = new ArrayList<>();
    for (int offset = 0; offset < count; offset++) {
      String text = file + offset;
      PageStore.Page page =
          store.page(
              offset,
              target -> {
                decompressed.add(text);
                return new PageStore.Page(new PageHeader(), target.clear().append(text));
              });
      texts.add(page.plain().toString());
    }
    return texts;
  }
}
