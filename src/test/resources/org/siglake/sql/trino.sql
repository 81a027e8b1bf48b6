-- One query a line, which TrinoTest runs besides those of differential.sql.

-- Search
SELECT id, match_terms(message, 'FULL disk'), match_terms(message, 'dis'), match_any(message, 'ms échec') FROM logs
SELECT id, match_phrase(message, 'disk full'), match_phrase(message, '10.0.0.1'), match_phrase(message, 'full disk') FROM logs
SELECT id, match_prefix(message, 'connex'), match_prefix(message, 'connection time'), match_prefix(message, 'onnex') FROM logs
SELECT id, match_terms(message, '支付'), match_terms(message, '付支'), match_phrase(message, '单 4711 支'), match_terms(message, 'retry 471') FROM logs
SELECT id, match_terms(level, 'error'), match_prefix(service, 'c'), match_terms(upper(level), 'info') FROM logs
SELECT id FROM logs WHERE search('disk -100') AND level = 'error'
SELECT id FROM logs WHERE search('level:error')
SELECT t FROM (VALUES ('{"a":"x\nCaf\u00e9"}'), ('x\ncafé'), ('{"a":"\\\ncafé \ud83d"}')) v(t) WHERE match_terms(t, 'café')
SELECT id FROM logs WHERE search('"connection timeout" OR took')
SELECT t, match_terms(t, 'ΟΔΟΣ'), match_terms(t, 'k'), match_phrase(t, 'a b') FROM (VALUES ('οδος'), ('K'), ('𝐀k'), ('a_b'), ('a😀b'), ('a中b'), ('ab'), (''), (NULL)) v (t)

-- attr_get
SELECT j, attr_get(j, 'a') FROM (VALUES ('{"a":1.50}'), ('{"a":1e3}'), ('{"a":null}'), ('{"a":true}'), ('{"a":"é\n"}'), ('{"a":{"z":1,"b":[1,"x"]}}'), ('{"a":1} x'), ('{"a":1,'), ('[1]'), ('x'), (''), (NULL)) v (j)
SELECT j, attr_get(j, 'a.b.c') FROM (VALUES ('{"a.b.c":1,"a":{"b":{"c":2}}}'), ('{"a":{"b.c":3,"b":{"c":2}}}'), ('{"a.b":{"c":4},"a":{"b.c":3}}'), ('{"a.b":{"c":4}}'), ('{"a.b.c":null,"a":{"b.c":3}}'), ('{"a":[{"b.c":1}]}')) v (j)
SELECT attr_get('{"it''s \"$1\" \\":7}', 'it''s "$1" \')
SELECT attr_get(attributes, 'k8s'), count(*) FROM logs GROUP BY 1
SELECT attr_get('{"a":[1.50]}', 'a')
SELECT attr_get(attributes, 'list.0') FROM logs
SELECT attr_get(attr_get('{"a": {"b": "c d"}}', 'a'), 'b')

-- Text stays text
SELECT 'x''); DROP TABLE logs; --' AS "a""; --", '$1 \' AS "$2'" FROM services
SELECT id FROM logs WHERE message = 'it''s "fine"' OR match_terms(message, 'x'') OR true --')

-- Where the engines differ by themselves
SELECT t, TRY_CAST(t::text AS bigint), TRY_CAST(t::text AS double) FROM (VALUES ('5'), ('-07'), ('5d'), ('10.0.0.1'), ('٣'), (''), ('99999999999999999999'), (NULL)) v (t)
SELECT TRY_CAST(t::text AS bigint) FROM (VALUES ('1.5')) v (t)
SELECT t, t ~ '^\d+$', t ~ '\w\s[a-c]{1,2}.', upper(t), trim(t), ltrim(t), rtrim(t), trim(t, '1 '), replace(t, '', 'x') FROM (VALUES ('12'), ('٣'), ('é ab'), ('e abß'), (' x '), (' 　x	')) v (t)
SELECT id, CAST(latency AS bigint), round(latency), round(-latency, 2), greatest(status, value), split_part(message, ' ', 3), md5(message), ends_with(message, 'full') FROM logs
SELECT latency::text FROM logs
SELECT n / 3 FROM (SELECT id * 1.5 AS n FROM logs) t
SELECT date_bin('7 minutes', timestamp, '2026-03-02'), count(*) FROM logs GROUP BY 1
SELECT id, timestamp - INTERVAL '90 minutes', extract(epoch FROM timestamp), extract(dow FROM timestamp), extract(week FROM timestamp) FROM logs
SELECT _index, count(*), count(team) FROM "s*" GROUP BY 1
WITH e AS (SELECT id FROM logs) SELECT id FROM e ORDER BY id DESC
SELECT id, sign(latency) / 2, ceil(latency), floor(id) / 7, sin(id), atan2(id, 7), cbrt(id), log2(id + 1), isnan(latency), service || '/' || status FROM logs
SELECT id, lower(message), bit_length(message), sha256(message), ltrim(service, 'c'), contains(message, 'k'), ifnull(level, '-') FROM logs
SELECT stddev(latency), var_pop(value), covar_samp(id, value), bool_or(ok), array_agg(id ORDER BY id DESC) FILTER (WHERE id < 9) FROM logs
SELECT table_name FROM information_schema.tables
