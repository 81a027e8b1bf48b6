package org.siglake.platform;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.stereotype.Component;

/** A component that exists only in a process with one of these {@link Roles}. */
@Retention(RetentionPolicy.RUNTIME)
@Component
@Conditional(RoleComponent.RoleRuns.class)
public @interface RoleComponent {
  String[] value();

  final class RoleRuns implements Condition {
    @Override
    public boolean matches(ConditionContext context, AnnotatedTypeMetadata bean) {
      return bean.getAnnotations().stream(RoleComponent.class)
          .anyMatch(
              roles -> context.getEnvironment().matchesProfiles(roles.getStringArray("value")));
    }
  }
}
