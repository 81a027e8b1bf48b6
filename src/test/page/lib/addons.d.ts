// The options and methods that CodeMirror's add-ons bring.
import "codemirror/addon/edit/matchbrackets";
import "codemirror/addon/hint/show-hint";
