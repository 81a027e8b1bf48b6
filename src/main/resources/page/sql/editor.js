// CodeMirror, which is loaded only when the SQL tab is first opened.

import { h } from "../core/dom.js";
import { complete } from "./completion.js";

/** @import CodeMirror from "codemirror" */

const ADDONS = ["sql", "show-hint", "matchbrackets"];

export class Editor {
  element = h("div", { class: "editor" });
  #onRun;
  #onChange;

  /** @type {Promise<void> | undefined} */
  #loading;

  /** @type {CodeMirror.Editor | undefined} */
  #editor;

  /** @type {CodeMirror.TextMarker | undefined} */
  #error;

  /**
   * @param {() => void} onRun
   * @param {() => void} onChange
   */
  constructor(onRun, onChange) {
    this.#onChange = onChange;
    this.#onRun = onRun;
  }

  load() {
    return (this.#loading ??= this.#create());
  }

  text() {
    return this.#editor?.getValue() ?? "";
  }

  /** @param {string} text */
  setText(text) {
    if (this.#editor && text !== this.text()) {
      this.#editor.setValue(text);
      this.#editor.execCommand("goDocEnd");
    }
  }

  focus() {
    this.#editor?.refresh();
    // On a phone, the keyboard would cover the answer.
    if (matchMedia("(pointer: fine)").matches) {
      this.#editor?.focus();
    }
  }

  /**
   * Underlines the word at a place, and puts the cursor there.
   * @param {number} line from 1
   * @param {number} column from 1
   */
  markError(line, column) {
    const text = this.#editor?.getLine(line - 1);
    if (this.#editor && text) {
      const from = { line: line - 1, ch: Math.min(column, text.length) - 1 };
      const length = text.slice(from.ch).match(/^("[^"]*"|'[^']*'|\w+)/)?.[0].length ?? 1;
      this.#error = this.#editor.markText(
        from,
        { ...from, ch: from.ch + length },
        { className: "sql-error" },
      );
      this.#editor.setCursor(from);
    }
  }

  clearError() {
    this.#error?.clear();
  }

  async #create() {
    /** These files are no modules: they define the global CodeMirror, or add to it. */
    const load = (/** @type {string} */ name) => import(`../lib/${name}.js`);
    await load("codemirror");
    await Promise.all(ADDONS.map(load));
    /** @type {typeof CodeMirror & {resolveMode(type: string): any}} */
    const create = /** @type {any} */ (globalThis).CodeMirror;
    /** @param {boolean} asked whether the user has opened the list, or moved in it */
    const suggest = (asked) => {
      /** @type {(by: number) => (editor: CodeMirror.Editor, list: any) => void} */
      const move = (by) => (_editor, list) => {
        asked = true;
        list.moveFocus(by);
      };
      /** @type {(editor: CodeMirror.Editor, list: any) => void} */
      const enter = (_editor, list) => {
        if (asked) {
          list.pick();
        } else {
          list.close();
          editor.execCommand("newlineAndIndent");
        }
      };
      const extraKeys = { Up: move(-1), Down: move(1), Enter: enter };
      editor.showHint({ hint: complete, completeSingle: false, extraKeys });
    };
    const run = () => {
      editor.closeHint();
      this.#onRun();
    };
    /** @type {CodeMirror.Editor} */
    const editor = create(this.element, {
      mode: {
        ...create.resolveMode("text/x-pgsql"),
        identifierQuote: '"',
        backslashStringEscapes: false,
      },
      lineNumbers: true,
      lineWrapping: true,
      matchBrackets: true,
      screenReaderLabel: "SQL",
      // The tab key leaves the editor, as it does any other field.
      extraKeys: {
        "Ctrl-Enter": run,
        "Cmd-Enter": run,
        "Ctrl-Space": () => suggest(true),
        Tab: false,
        "Shift-Tab": false,
      },
    });
    editor.on("change", () => {
      this.clearError();
      this.#onChange();
    });
    editor.on("inputRead", (_editor, change) => {
      if (
        change.origin === "+input" &&
        /[\w"]$/.test(change.text.join("")) &&
        !editor.state.completionActive
      ) {
        suggest(false);
      }
    });
    this.#editor = editor;
  }
}
