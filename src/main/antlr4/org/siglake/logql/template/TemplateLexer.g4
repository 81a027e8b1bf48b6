// The tokens of Go's text templates. A hyphen and a space inside the braces trim the text outside.
lexer grammar TemplateLexer;

COMMENT: '{{' ('-' BLANK)? '/*' .*? '*/' (BLANK '-')? '}}';
OPEN: '{{' ('-' BLANK)? -> pushMode(ACTION);
TEXT: ~'{'+ | '{';

mode ACTION;

CLOSE: (BLANK '-')? '}}' -> popMode;
IF: 'if';
ELSE: 'else';
END: 'end';
RANGE: 'range';
WITH: 'with';
DECLARE: ':=';
ASSIGN: '=';
COMMA: ',';
PIPE: '|';
LEFT: '(';
RIGHT: ')' FIELD*;
NUMBER: [+-]? ([0-9]+ ('.' [0-9]*)? | '.' [0-9]+) ([eE] [+-]? [0-9]+)?;
FIELDS: FIELD+;
DOT: '.';
VARIABLE: '$' WORD? FIELD*;
NAME: WORD;
STRING: '"' ('\\' . | ~["\\\n])* '"' | '`' ~'`'* '`';
SPACE: BLANK -> skip;

fragment FIELD: '.' WORD;
fragment WORD: [\p{L}_] [\p{L}0-9_]*;
fragment BLANK: [ \t\r\n];
