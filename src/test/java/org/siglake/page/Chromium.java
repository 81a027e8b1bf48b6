package org.siglake.page;

import static java.util.Objects.requireNonNullElse;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The Chromium on the PATH, driven through the Node.js on the PATH. Nothing is downloaded. */
final class Chromium implements AutoCloseable {
  private static final double PATIENCE_MILLIS = 30_000;

  private final Playwright playwright =
      Playwright.create(
          new Playwright.CreateOptions()
              .setEnv(
                  Map.of(
                      "PLAYWRIGHT_NODEJS_PATH",
                      find("node").toString(),
                      "PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD",
                      "1")));

  private final Browser browser =
      playwright
          .chromium()
          .launch(
              new BrowserType.LaunchOptions()
                  .setExecutablePath(find("chromium"))
                  .setArgs(
                      List.of(
                          "--disable-background-networking",
                          "--disable-component-update",
                          "--disable-gpu",
                          "--disable-quic")));

  /** A tab with storage of its own, in a zone that is neither UTC nor a whole hour from it. */
  Tab newTab() {
    PlaywrightAssertions.setDefaultAssertionTimeout(PATIENCE_MILLIS);
    Page page =
        browser.newPage(
            new Browser.NewPageOptions()
                .setViewportSize(1280, 800)
                .setTimezoneId("Asia/Kathmandu"));
    page.setDefaultTimeout(PATIENCE_MILLIS);
    return new Tab(page);
  }

  @Override
  public void close() {
    playwright.close();
  }

  private static Path find(String program) {
    return Stream.of(requireNonNullElse(System.getenv("PATH"), "").split(File.pathSeparator))
        .map(directory -> Path.of(directory, program))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(() -> new AssertionError("This test needs " + program + " on the PATH."));
  }
}
