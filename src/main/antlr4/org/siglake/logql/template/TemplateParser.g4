// Go's text templates, without define, template, block, break and continue.
parser grammar TemplateParser;

options { tokenVocab = TemplateLexer; }

template: block EOF;

block: part*;

part: TEXT | COMMENT | OPEN pipeline CLOSE | OPEN control;

control
  : kind = (IF | WITH | RANGE) pipeline CLOSE body = block
    (OPEN ELSE control | (OPEN ELSE CLOSE otherwise = block)? OPEN END CLOSE)
  ;

pipeline: (VARIABLE (COMMA VARIABLE)? (DECLARE | ASSIGN))? command (PIPE command)*;

command: operand+;

operand: NAME | FIELDS | DOT | VARIABLE | STRING | NUMBER | LEFT pipeline RIGHT;
