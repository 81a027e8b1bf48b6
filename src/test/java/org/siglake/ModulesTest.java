package org.siglake;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.modulith.ApplicationModule;
import org.springframework.modulith.core.ApplicationModules;

class ModulesTest {
  private static final ApplicationModules MODULES = ApplicationModules.of(SiglakeApplication.class);

  @Test
  void eachModuleUsesOnlyTheApiOfThoseItDeclares() {
    assertThat(MODULES.detectViolations().getMessages()).isEmpty();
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
