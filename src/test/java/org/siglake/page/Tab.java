package org.siglake.page;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.assertions.LocatorAssertions;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.siglake.testing.TestServer;

/**
 * The page as a user handles it. Closing it fails if an error on its console is unaccounted for.
 */
final class Tab implements AutoCloseable {
  final Page page;

  private final List<String> errors = new ArrayList<>();
  private final List<String> accounted = new ArrayList<>();

  Tab(Page page) {
    this.page = page;
    page.onPageError(errors::add);
    page.onConsoleMessage(
        message -> {
          if (message.type().equals("error")) {
            errors.add(message.text());
          }
        });
  }

  /** What matches a selector and is on show. */
  Locator find(String selector) {
    return page.locator(selector + " >> visible=true");
  }

  LocatorAssertions expect(String selector) {
    return PlaywrightAssertions.assertThat(find(selector));
  }

  /** Waits until the rows on show have just these messages. */
  void expectMessages(String... messages) {
    expect(".message").hasText(messages);
  }

  /** Clicks the button or the link of this name. */
  void press(String name) {
    // Not getByRole, which spells "link" wrongly under the Turkish locale of the tests.
    String named = "[name=%s]".formatted(TestServer.JSON.writeValueAsString(name));
    page.locator("role=button" + named).or(page.locator("role=link" + named)).click();
  }

  void keys(String... keys) {
    Stream.of(keys).forEach(page.keyboard()::press);
  }

  /** Types, and takes a suggestion. */
  void complete(String typed, String suggestion) {
    suggest(typed, suggestion);
    keys("Tab");
  }

  /** Types, and waits for a suggestion. The editor renews them only at the next frame. */
  void suggest(String typed, String suggestion) {
    page.keyboard().type(typed);
    page.evaluate("() => new Promise(done => requestAnimationFrame(() => done()))");
    expect(".CodeMirror-hint-active").hasText(suggestion);
  }

  /** The input of this label. */
  Locator field(String label) {
    return find(
        "[aria-label=%s]:is(input, select, textarea)"
            .formatted(TestServer.JSON.writeValueAsString(label)));
  }

  void search(String text) {
    find(".search-box > input").fill(text);
    keys("Enter");
  }

  void openRow(String text) {
    find(".row summary").filter(new Locator.FilterOptions().setHasText(text)).first().click();
  }

  /** The selector of a field's value in the open row. */
  static String value(String field) {
    return ".field[data-field='%s'] .value".formatted(field);
  }

  /** Replaces the editor's text. */
  void write(String sql) {
    find(".CodeMirror").click();
    keys("ControlOrMeta+a");
    page.keyboard().insertText(sql);
  }

  /** The browser itself logs each answer with an error status. One action may get several. */
  void accountFor(int status) {
    assertThat(errors).anyMatch(error -> error.contains("status of " + status));
    accounted.add("status of " + status);
  }

  void accountForAnOutage() {
    assertThat(errors.removeIf(error -> error.matches(".*(net::ERR_|status of 503).*"))).isTrue();
  }

  @Override
  public void close() {
    page.close();
    errors.removeIf(error -> accounted.stream().anyMatch(error::contains));
    assertThat(errors).as("errors on the console").isEmpty();
  }
}
