package org.siglake;

import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.webmvc.autoconfigure.error.ErrorMvcAutoConfiguration;
import org.springframework.modulith.Modulithic;

/** The root of the one application context. Each package below is a module. */
@Modulithic(
    sharedModules = {"errors", "model", "tenancy", "bytes", "settings", "platform", "mapping"})
@SpringBootApplication(exclude = ErrorMvcAutoConfiguration.class, proxyBeanMethods = false)
public class SiglakeApplication {}
