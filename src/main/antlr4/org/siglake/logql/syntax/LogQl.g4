// The syntax of LogQL. Functions are plain names here, so that an unknown one is refused by name.
grammar LogQl;

options { caseInsensitive = true; }

query: (logs | metric) EOF;

logs: '(' logs ')' | selector stage*;

selector: '{' (matcher (',' matcher)*)? '}';

matcher: name op = ('=' | '!=' | '=~' | '!~') STRING;

stage
  : op = ('|=' | '!=' | '|~' | '!~' | '|>' | '!>') needle (OR needle)*  # lineFilter
  | '|' JSON (extraction (',' extraction)*)?                            # json
  | '|' LOGFMT FLAG* (extraction (',' extraction)*)?                    # logfmt
  | '|' kind = (PATTERN | REGEXP | LINE_FORMAT) STRING                  # withText
  | '|' kind = (UNPACK | DECOLORIZE)                                    # bare
  | '|' LABEL_FORMAT assignment (',' assignment)*                       # labelFormat
  | '|' kind = (DROP | KEEP) choice (',' choice)*                       # selection
  | '|' UNWRAP (conversion = name '(' label = name ')' | label = name)  # unwrap
  | '|' filter                                                          # labelFilter
  | '|' NAME                                                            # unknownStage
  ;

needle: STRING | IP '(' STRING ')';

extraction: NAME ('=' STRING)? | name '=' STRING;

assignment: target = name '=' (source = name | STRING);

choice: matcher | name;

filter
  : '(' filter ')'                                                               # innerFilter
  | matcher                                                                      # textFilter
  | name op = ('=' | '!=') IP '(' STRING ')'                                     # addressFilter
  | name op = ('=' | '==' | '!=' | '<' | '<=' | '>' | '>=') (number | quantity)  # numberFilter
  | filter (AND | ',')? filter                                                   # bothFilters
  | filter OR filter                                                             # eitherFilter
  ;

metric
  : '(' metric ')'                                                                 # innerMetric
  | number                                                                         # scalar
  | NAME '(' (number ',')? window ')' grouping?                                    # rangeCall
  | NAME grouping? '(' (argument (',' argument)*)? ')' grouping?                   # call
  | <assoc = right> metric op = '^' modifiers metric                               # binary
  | metric op = ('*' | '/' | '%') modifiers metric                                 # binary
  | metric op = ('+' | '-') modifiers metric                                       # binary
  | metric op = ('==' | '!=' | '<' | '<=' | '>' | '>=') modifiers metric           # binary
  | metric op = (AND | UNLESS) modifiers metric                                    # binary
  | metric op = OR modifiers metric                                                # binary
  ;

// The range may stand before or after the pipeline.
window: (selector | '(' window ')') (stage | range)*;

range: '[' length = quantity ']' (OFFSET offset = quantity)?;

argument: metric | STRING;

grouping: kind = (BY | WITHOUT) names;

modifiers: BOOL? (matching = (ON | IGNORING) keys = names (side = (GROUP_LEFT | GROUP_RIGHT) included = names?)?)?;

names: '(' (name (',' name)*)? ')';

number: ('+' | '-')? NUMBER;

quantity: '-'? QUANTITY;

name
  : NAME | AND | BOOL | BY | DECOLORIZE | DROP | GROUP_LEFT | GROUP_RIGHT | IGNORING | IP | JSON | KEEP
  | LABEL_FORMAT | LINE_FORMAT | LOGFMT | OFFSET | ON | OR | PATTERN | REGEXP | UNLESS | UNPACK | UNWRAP | WITHOUT
  ;

AND: 'and';
BOOL: 'bool';
BY: 'by';
DECOLORIZE: 'decolorize';
DROP: 'drop';
GROUP_LEFT: 'group_left';
GROUP_RIGHT: 'group_right';
IGNORING: 'ignoring';
IP: 'ip';
JSON: 'json';
KEEP: 'keep';
LABEL_FORMAT: 'label_format';
LINE_FORMAT: 'line_format';
LOGFMT: 'logfmt';
OFFSET: 'offset';
ON: 'on';
OR: 'or';
PATTERN: 'pattern';
REGEXP: 'regexp';
UNLESS: 'unless';
UNPACK: 'unpack';
UNWRAP: 'unwrap';
WITHOUT: 'without';

FLAG: '--' [a-z] [a-z-]*;
NAME: [a-z_] [a-z0-9_]*;
NUMBER: DECIMAL ('e' [+-]? [0-9]+)?;
QUANTITY: (DECIMAL ([a-z] | '\u00b5')+)+;
STRING: '"' ('\\' . | ~["\\\n])* '"' | '`' ~'`'* '`';

COMMENT: (('#' | '//') ~[\r\n]* | '/*' .*? '*/') -> skip;
SPACE: [ \t\r\n]+ -> skip;

fragment DECIMAL: [0-9]+ ('.' [0-9]*)? | '.' [0-9]+;
