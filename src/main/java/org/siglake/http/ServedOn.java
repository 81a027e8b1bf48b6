package org.siglake.http;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.stream.Stream;
import org.siglake.platform.Roles;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.web.bind.annotation.RestController;

/**
 * Makes a controller whose routes answer on these ports. It exists only in a process whose roles
 * have one of them.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@RestController
@Conditional(ServedOn.RoleRuns.class)
public @interface ServedOn {
  Port[] value();

  final class RoleRuns implements Condition {
    @Override
    public boolean matches(ConditionContext context, AnnotatedTypeMetadata controller) {
      return controller.getAnnotations().stream(ServedOn.class)
          .flatMap(served -> Stream.of(served.getEnumArray("value", Port.class)))
          .anyMatch(
              port ->
                  switch (port) {
                    case INGEST -> context.getEnvironment().matchesProfiles(Roles.INGEST);
                    case QUERY -> context.getEnvironment().matchesProfiles(Roles.QUERY);
                    case METRICS -> true;
                  });
    }
  }
}
