package org.siglake;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.modulith.ApplicationModule;
import org.springframework.modulith.core.ApplicationModules;
import org.springframework.util.ClassUtils;

class ModulesTest {
  private static final ApplicationModules MODULES = ApplicationModules.of(SiglakeApplication.class);

  @Test
  void eachModuleUsesOnlyTheApiOfThoseItDeclares() {
    assertThat(MODULES.detectViolations().getMessages()).isEmpty();
  }

  @Test
  void noPackageHasMoreThan25Files() throws IOException {
    try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
      assertThat(
              files.filter(Files::isRegularFile).collect(groupingBy(Path::getParent, counting())))
          .isNotEmpty()
          .allSatisfy(
              (folder, count) ->
                  assertThat(count)
                      .as("files in %s: split it by subject", folder)
                      .isLessThanOrEqualTo(25));
    }
  }

  /** As text, so that no refactoring tool follows a move. */
  @Test
  void theTypesInTheManualsExampleKeepTheirNames() {
    assertThat(
            List.of(
                "wal.SegmentConsumer",
                "wal.Segment",
                "wal.Lane",
                "tenancy.TenantId",
                "mapping.IndexId"))
        .allMatch(name -> ClassUtils.isPresent("org.siglake." + name, null));
  }

  @Test
  void everyModuleDeclaresItsDependencies() {
    assertThat(MODULES.stream())
        .isNotEmpty()
        .allSatisfy(
            module ->
                assertThat(module.getBasePackage().getAnnotation(ApplicationModule.class))
                    .get()
                    .extracting(declared -> List.of(declared.allowedDependencies()))
                    .isNotEqualTo(List.of(ApplicationModule.OPEN_TOKEN)));
  }
}
