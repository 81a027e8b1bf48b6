package org.siglake;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaMethodCall;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.springframework.modulith.ApplicationModule;
import org.springframework.modulith.core.ApplicationModules;
import org.springframework.stereotype.Component;
import org.springframework.util.ClassUtils;

class ModulesTest {
  private static final ApplicationModules MODULES = ApplicationModules.of(SiglakeApplication.class);

  @Test
  void eachModuleUsesOnlyTheApiOfThoseItDeclares() {
    assertThat(MODULES.detectViolations().getMessages()).isEmpty();
  }

  /** Modulith looks for no cycle through an open module. */
  @Test
  void eachModuleUsesOnlyThoseAboveItInTheManual() throws IOException {
    String page = Files.readString(Path.of("docs/internals/architecture.md"));
    List<String> order =
        StringUtils.substringBetween(page, "| module | its job |", "\n\n")
            .lines()
            .flatMap(
                row ->
                    Pattern.compile("`(\\w+)`")
                        .matcher(StringUtils.substringBefore(row, " | "))
                        .results())
            .map(name -> name.group(1))
            .toList();
    assertThat(MODULES.stream().map(module -> module.getIdentifier().toString()))
        .containsExactlyInAnyOrderElementsOf(order);
    for (var module : MODULES) {
      String name = module.getIdentifier().toString();
      assertThat(
              module
                  .getDirectDependencies(MODULES)
                  .uniqueModules()
                  .map(used -> used.getIdentifier().toString()))
          .as("what %s uses", name)
          .isSubsetOf(order.subList(0, order.indexOf(name)));
    }
  }

  /** A record shows its components, but a bean's are its own business. */
  @Test
  void noClassReachesThroughABeanToItsCollaborators() {
    List<JavaClass> beans =
        new ClassFileImporter()
            .importPath("target/classes").stream()
                .filter(
                    type ->
                        type.isRecord()
                            && type.isTopLevelClass()
                            && type.isMetaAnnotatedWith(Component.class))
                .toList();
    assertThat(beans).isNotEmpty();
    assertThat(
            beans.stream()
                .flatMap(bean -> bean.getMethodCallsToSelf().stream())
                .filter(call -> call.getTargetOwner().tryGetField(call.getName()).isPresent())
                .filter(call -> call.getTarget().getRawParameterTypes().isEmpty())
                .map(JavaMethodCall::getDescription))
        .isEmpty();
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
