package org.siglake.testing;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.siglake.SiglakeApplication;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.SpringBootTest.WebEnvironment;
import org.springframework.core.annotation.AliasFor;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.ContextConfiguration;

/**
 * Gives a class of tests a server of its own, on free ports and an empty data directory, both of
 * which go after its last test. The {@link TestServer} and any bean can be autowired.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@SpringBootTest(classes = SiglakeApplication.class, webEnvironment = WebEnvironment.DEFINED_PORT)
@ContextConfiguration(loader = ServerLoader.class)
// A cached server would show one class's rows and metrics to the next, and hold its memory.
@DirtiesContext
public @interface ServerTest {
  String command() default "serve";

  @AliasFor(annotation = SpringBootTest.class, attribute = "args")
  String[] flags() default {};

  /** Whether it is a {@link ManualServer}. */
  boolean manual() default false;
}
