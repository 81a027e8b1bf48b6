-- One query a line. A line that starts with "=" is the same query in DuckDB's own dialect.
-- Rows are compared in order if the query ends in ORDER BY ... outside any bracket.

-- Columns and filters
SELECT id, level, service, message, status, latency, ok FROM logs
SELECT timestamp, id FROM logs ORDER BY timestamp DESC, id LIMIT 25
SELECT user, method, value FROM logs WHERE value > 90
= SELECT l."user", method, value FROM logs l WHERE value > 90
SELECT ID, Level FROM LOGS WHERE STATUS = 500
SELECT l.id FROM logs AS l WHERE l.level = 'error' AND l.status >= 500
SELECT s.* FROM services s
SELECT id, payload FROM logs WHERE payload IS NOT NULL
SELECT id FROM logs WHERE level <> 'info'
SELECT id FROM logs WHERE level != 'info' OR level IS NULL
SELECT id FROM logs WHERE NOT (level = 'info' OR status < 400)
SELECT id FROM logs WHERE NOT (id > 100 AND latency < 300)
SELECT id FROM logs WHERE status IS NULL
SELECT id FROM logs WHERE NOT status IS NOT NULL
SELECT id FROM logs WHERE ok
SELECT id FROM logs WHERE NOT ok
SELECT id FROM logs WHERE ok IS NOT TRUE
SELECT id FROM logs WHERE ok IS FALSE OR ok IS NULL
SELECT id FROM logs WHERE (id > 200) IS NOT TRUE
SELECT id FROM logs WHERE NOT ((status > 200) IS TRUE)
SELECT id FROM logs WHERE status IS DISTINCT FROM 200
SELECT id FROM logs WHERE status IS NOT DISTINCT FROM NULL
SELECT id FROM logs WHERE id BETWEEN 140 AND 160
SELECT id FROM logs WHERE id NOT BETWEEN 10 AND 590
SELECT id FROM logs WHERE id BETWEEN SYMMETRIC 160 AND 140
= SELECT id FROM logs WHERE id BETWEEN 140 AND 160
SELECT id FROM logs WHERE id IN (1, 151, 599, 7000)
SELECT id FROM logs WHERE status NOT IN (200, 404)
SELECT id FROM logs WHERE status NOT IN (200, NULL)
SELECT id FROM logs WHERE status IN ('404', '500')
SELECT id FROM logs WHERE (level, status) IN (('error', 500), ('warn', 404))
SELECT id FROM logs WHERE 149 >= id
SELECT id FROM logs WHERE id > 149.5 AND id < 1.52e2
SELECT id FROM logs WHERE id < 99999999999999999999 AND id > -1
SELECT id FROM logs WHERE latency >= 499.5 OR latency <= 2
SELECT id FROM logs WHERE id = status
SELECT id FROM logs WHERE service = ANY (ARRAY['cart', 'auth'])
SELECT id FROM logs WHERE service <> ALL (ARRAY['cart', 'auth'])
SELECT id FROM logs WHERE false
SELECT id FROM logs ORDER BY id LIMIT 0
SELECT id FROM logs ORDER BY id LIMIT 5 OFFSET 148
SELECT id FROM logs ORDER BY id OFFSET 590
SELECT id FROM logs ORDER BY id OFFSET 3 LIMIT 2
SELECT id FROM logs ORDER BY id OFFSET 2 ROWS FETCH FIRST 3 ROWS ONLY
SELECT DISTINCT level, ok FROM logs
SELECT DISTINCT upper(service) AS s FROM logs ORDER BY s
SELECT id, status FROM logs ORDER BY status NULLS FIRST, id LIMIT 80
SELECT id, status FROM logs ORDER BY status DESC NULLS LAST, id LIMIT 80
SELECT id, status FROM logs ORDER BY status DESC, id LIMIT 80
= SELECT id, status FROM logs ORDER BY status DESC NULLS FIRST, id LIMIT 80
SELECT service FROM logs ORDER BY value * 1000 + id LIMIT 30
SELECT -id AS id FROM logs ORDER BY id LIMIT 3
SELECT id, value FROM logs ORDER BY 2 DESC, 1 LIMIT 9
SELECT a, b FROM services AS s (t, a, b, c, d) WHERE c = 1

-- Text
SELECT id FROM logs WHERE message LIKE '%timeout%'
SELECT id FROM logs WHERE message NOT LIKE 'disk%'
SELECT id FROM logs WHERE message ILIKE '%échec%'
SELECT id FROM logs WHERE message NOT ILIKE '%DISK%'
SELECT id FROM logs WHERE message LIKE '%100!%%' ESCAPE '!'
SELECT id FROM logs WHERE message LIKE '%100\%%'
= SELECT id FROM logs WHERE contains(message, '100%')
SELECT id FROM logs WHERE message LIKE '%支付%'
SELECT id FROM logs WHERE message ~ '\d+\.\d+' AND id < 300
= SELECT id FROM logs WHERE regexp_matches(message, '\d+\.\d+') AND id < 300
SELECT id FROM logs WHERE message ~* '^DISK' OR message !~ 'e'
= SELECT id FROM logs WHERE message ILIKE 'disk%' OR message NOT LIKE '%e%'
SELECT id FROM logs WHERE message !~* 'disk'
= SELECT id FROM logs WHERE message NOT ILIKE '%disk%'
SELECT id, upper(message), lower(message), length(message), reverse(service) FROM logs
SELECT id, service || '/' || level || '/' || status, concat(service, level), concat_ws('-', service, level) FROM logs
SELECT id, substring(message FROM 3 FOR 5), substring(message, 4), substr(message, 2, 3) FROM logs
SELECT id, left(message, 4), right(message, 4), lpad(service, 8, '.'), rpad(service, 3, '.') FROM logs
SELECT id, trim('  ' || service), trim(LEADING 'c' FROM service), trim(TRAILING 'h' FROM service), trim(BOTH 'a' FROM service) FROM logs
SELECT id, position('e' IN lower(message)), strpos(message, ' ') FROM logs
SELECT id, replace(message, ' ', '_'), translate(service, 'ac', 'xy'), repeat('#', value / 10) FROM logs
= SELECT id, replace(message, ' ', '_'), translate(service, 'ac', 'xy'), repeat('#', value // 10) FROM logs
SELECT split_part(message, ' ', 1) AS word, count(*) FROM logs GROUP BY word
SELECT id, regexp_replace(message, '[aeiou]', '*', 'g'), regexp_extract(message, '(\d+)', 1) FROM logs
SELECT id, regexp_extract_all(message, '\d+'), string_to_array(message, ' ')[2] FROM logs
SELECT id, md5(service), starts_with(message, 'disk'), ends_with(message, 'full') FROM logs
SELECT w, count(*) FROM (SELECT unnest(string_to_array(message, ' ')) AS w FROM logs) GROUP BY w
SELECT id, CASE WHEN status >= 500 THEN 'server' WHEN status >= 400 THEN 'client error' ELSE 'ok' END FROM logs
SELECT id, CASE level WHEN 'error' THEN 1 WHEN 'warn' THEN 0.5 END FROM logs
SELECT id, coalesce(level, 'none'), nullif(status, 200), greatest(status, value), least(id, value) FROM logs
SELECT id, ascii(service), chr((value + 33)::int), char_length(message), character_length(message), bit_length(message), sha256(message) FROM logs
SELECT id, ltrim(service, 'c'), rtrim(service, 'h'), contains(message, 'k'), levenshtein(service, 'chart'), url_decode(url_encode(message)), ifnull(level, '-') FROM logs
SELECT id, regexp_matches(message, 'k \d'), array_length(ARRAY[id, value]), array_position(ARRAY['warn', 'error'], level), array_contains(ARRAY[200, 404], status) FROM logs

-- Numbers and casts
SELECT id, id + value * 2 - 1, (id + value) * 2, -value, id - -1, id % 7 FROM logs
SELECT id, id / 7, -id / 7, status / 100 * 100 FROM logs
= SELECT id, id // 7, -id // 7, status // 100 * 100 FROM logs
SELECT id, latency / 4, id / 8.0, id::double / 8 FROM logs
SELECT id, abs(50 - value), sign(50 - value), ceil(latency), floor(latency), round(latency, 1), trunc(latency) FROM logs
SELECT id, sqrt(value), power(value, 2), ln(value + 1), log(value + 1), exp(value / 100.0), mod(id, 5) FROM logs
SELECT id, CAST(status AS text), CAST(latency AS int), CAST(value AS double precision), CAST(ok AS integer) FROM logs
SELECT id FROM logs WHERE id > 3 AND status = '404'::int AND value + 1 > '10'::text::bigint
SELECT id, TRY_CAST(split_part(message, ' ', 2) AS bigint), latency::numeric(8, 2) FROM logs
SELECT id, sin(id), cos(id), tan(id), cot(id + 1), asin(value / 100.0), acos(value / 100.0), atan(id), atan2(id, 7), degrees(id), radians(id), pi() FROM logs
SELECT id, cbrt(id), log10(id + 1), log2(id + 1), pow(value, 3), ceiling(latency), gcd(id, 12), lcm(id, 12), isnan(latency), isfinite(latency), random() < 1 FROM logs

-- Time
SELECT id FROM logs WHERE timestamp >= '2026-03-02'
SELECT id FROM logs WHERE timestamp < '2026-03-01T15:00:00Z'
SELECT id FROM logs WHERE timestamp > '2026-03-02 11:45:00+05:45' AND timestamp <= '2026-03-03 00:00:00'
SELECT id FROM logs WHERE timestamp BETWEEN '2026-03-01 14:00' AND '2026-03-01 16:00'
SELECT id FROM logs WHERE timestamp NOT BETWEEN '2026-03-01 02:00' AND '2026-03-03 10:00'
SELECT id FROM logs WHERE NOT timestamp < TIMESTAMP '2026-03-03 01:00:00'
SELECT id FROM logs WHERE timestamp >= TIMESTAMP WITH TIME ZONE '2026-03-03 00:00:00+00' - INTERVAL '90 minutes'
SELECT id FROM logs WHERE timestamp < DATE '2026-03-01' + INTERVAL '1' HOUR OR timestamp > DATE '2026-03-03' + INTERVAL 11 HOUR
SELECT id FROM logs WHERE timestamp < '2026-03-01 01:00' OR level = 'error'
SELECT id FROM logs WHERE timestamp + INTERVAL '1 day 2 hours' < '2026-03-02 04:00'
SELECT id FROM logs WHERE timestamp > to_timestamp(1772500000)
SELECT id FROM logs WHERE timestamp::date = '2026-03-02'
SELECT id FROM logs WHERE timestamp >= '2026-03-' || '03'
= SELECT id FROM logs WHERE timestamp >= '2026-03-03'
SELECT count(*) FROM logs WHERE timestamp > now() - INTERVAL '500 years' AND timestamp < current_date + INTERVAL '500 years'
SELECT date_trunc('hour', timestamp) AS hour, count(*) AS count FROM logs GROUP BY hour ORDER BY hour
SELECT date_trunc('day', timestamp), date_trunc('week', timestamp), count(*) FROM logs GROUP BY 1, 2
SELECT date_trunc('day', timestamp) AS timestamp, count(*) FROM logs GROUP BY date_trunc('day', timestamp) ORDER BY timestamp
SELECT date_bin(INTERVAL '7 hours', timestamp, TIMESTAMP '2026-01-01 00:30:00') AS bin, count(*) FROM logs GROUP BY bin
= SELECT time_bucket(INTERVAL '7 hours', timestamp, TIMESTAMPTZ '2026-01-01 00:30:00') AS bin, count(*) FROM logs GROUP BY bin
SELECT date_bin('15 minutes', timestamp) AS bin, count(*) FROM logs GROUP BY bin
= SELECT time_bucket(INTERVAL '15 minutes', timestamp) AS bin, count(*) FROM logs GROUP BY bin
SELECT id, extract(hour FROM timestamp), extract(DOW FROM timestamp), extract(epoch FROM timestamp), date_part('minute', timestamp) FROM logs
SELECT service, max(timestamp) - min(timestamp), extract(epoch FROM max(timestamp) - min(timestamp)) FROM logs GROUP BY service
SELECT (max(timestamp) - min(timestamp)) / count(*) FROM logs
SELECT id, to_char(timestamp, 'YYYY-MM-DD"T"HH24:MI') FROM logs
= SELECT id, strftime(timestamp, '%Y-%m-%dT%H:%M') FROM logs

-- Attributes
SELECT id, attr_get(attributes, 'region') FROM logs
= SELECT id, attributes ->> 'region' FROM logs
SELECT attr_get(attributes, 'k8s.pod') AS pod, count(*) FROM logs GROUP BY pod
= SELECT attributes ->> '$.k8s.pod' AS pod, count(*) FROM logs GROUP BY pod
SELECT sum(attr_get(attributes, 'http.bytes')::bigint) FROM logs WHERE CAST(attr_get(attributes, 'http.bytes') AS INT) >= 500
= SELECT sum(b) FROM (SELECT (attributes ->> '$."http.bytes"')::bigint AS b FROM logs) WHERE b >= 500
SELECT id FROM logs WHERE attributes->'k8s'->>'pod' = 'pod-1'
= SELECT id FROM logs WHERE (attributes ->> '$.k8s.pod') = 'pod-1'
SELECT attr_get(max(attributes), 'nothing'), attr_get((SELECT '{"a":"b"}'), 'a') FROM logs
= SELECT NULL, 'b'

-- Aggregates
SELECT count(*) FROM logs
SELECT count(1), count(status), count(DISTINCT status), count(ALL level) FROM logs
SELECT count(*), sum(value), min(message), max(timestamp) FROM logs WHERE id < 0
SELECT level, count(*) AS n FROM logs GROUP BY level ORDER BY n DESC, level
SELECT service, sum(value), avg(value), min(latency), max(latency), sum(DISTINCT status) FROM logs GROUP BY service
SELECT service, level, count(*) FROM logs GROUP BY 1, 2
SELECT status >= 500 AS failed, count(*) FROM logs GROUP BY failed
SELECT upper(level) AS level, count(*) FROM logs GROUP BY level
SELECT 5 AS five, 'x' AS x, count(*) FROM logs GROUP BY five, x
SELECT count(*) FROM logs GROUP BY ()
SELECT service, count(*) AS n FROM logs GROUP BY service HAVING n > 115
SELECT service, max(value) AS value FROM logs GROUP BY service HAVING max(value) > 98 ORDER BY max(value), service
SELECT service FROM logs GROUP BY service ORDER BY sum(id) DESC
SELECT service, count(*) AS n FROM logs GROUP BY service ORDER BY -n, service
SELECT count(*) FROM logs HAVING count(*) > 1
SELECT service, count(*) FILTER (WHERE level = 'error'), avg(latency) FILTER (WHERE ok) FROM logs GROUP BY service
SELECT service, 100.0 * count(*) FILTER (WHERE status >= 500) / count(*) FROM logs GROUP BY service
SELECT sum(CASE WHEN ok THEN 1 ELSE 0 END), count_if(ok), bool_and(id >= 0), bool_or(ok) FROM logs
SELECT stddev(latency), var_pop(value), corr(id, value), median(value) FROM logs
SELECT service, percentile_cont(0.95) WITHIN GROUP (ORDER BY latency), percentile_disc(0.5) WITHIN GROUP (ORDER BY value) FROM logs GROUP BY service
SELECT percentile_cont(0.1) WITHIN GROUP (ORDER BY value DESC) FILTER (WHERE ok) FROM logs
SELECT mode() WITHIN GROUP (ORDER BY status) FROM logs
SELECT approx_distinct(user) FROM logs
= SELECT count(DISTINCT l."user") FROM logs l
SELECT abs(approx_percentile_cont(latency, 0.5) - median(latency)) < 15, abs(approx_percentile_cont(0.5) WITHIN GROUP (ORDER BY latency) - median(latency)) < 15 FROM logs
= SELECT true, true
SELECT service, string_agg(DISTINCT level, ',' ORDER BY level), array_agg(id ORDER BY id DESC) FROM logs GROUP BY service
SELECT service, first_value(message ORDER BY id), max_by(message, id) FROM logs GROUP BY service
= SELECT service, first(message ORDER BY id), max_by(message, id) FROM logs GROUP BY service
SELECT service, level, count(*), grouping(level) FROM logs GROUP BY ROLLUP (service, level)
SELECT service, ok, count(*) FROM logs GROUP BY CUBE (service, ok)
SELECT service, level, sum(value) FROM logs GROUP BY GROUPING SETS ((service, level), (level), ())
SELECT max(n), avg(n) FROM (SELECT count(*) AS n FROM logs GROUP BY status) AS counts
SELECT stddev_pop(value), stddev_samp(value), variance(value), var_samp(value), covar_pop(id, value), covar_samp(id, value), regr_slope(value, id), regr_intercept(value, id), regr_r2(value, id) FROM logs
SELECT service, any_value(service), bit_and(value), bit_or(value), bit_xor(value), min_by(level, id), first(id ORDER BY id), last(id ORDER BY id) FROM logs GROUP BY service
SELECT every(id < 600), approx_count_distinct(status) FROM logs
= SELECT true, 5

-- Windows
SELECT id, cume_dist() OVER (PARTITION BY upper(service) ORDER BY abs(value - 50)) FROM logs
SELECT id, row_number() OVER (PARTITION BY service ORDER BY id DESC) FROM logs
SELECT id, rank() OVER (ORDER BY value), dense_rank() OVER (ORDER BY value), percent_rank() OVER (ORDER BY value), ntile(4) OVER (ORDER BY id) FROM logs
SELECT id, timestamp - lag(timestamp) OVER (PARTITION BY service ORDER BY id), lead(value, 2, -1) OVER (ORDER BY id) FROM logs
SELECT id, sum(value) OVER (ORDER BY id ROWS BETWEEN 3 PRECEDING AND 1 FOLLOWING) FROM logs
SELECT id, max(value) OVER (ORDER BY id ROWS 2 PRECEDING), min(value) OVER (ORDER BY id ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING) FROM logs
SELECT id, count(*) OVER (ORDER BY timestamp RANGE BETWEEN INTERVAL '30 minutes' PRECEDING AND CURRENT ROW) FROM logs
SELECT id, count(*) OVER (ORDER BY value RANGE BETWEEN 2 PRECEDING AND 2 FOLLOWING) FROM logs
SELECT id, count(*) OVER (), avg(value) OVER (PARTITION BY service) FROM logs
SELECT id, count(*) FILTER (WHERE ok) OVER (PARTITION BY service) FROM logs
SELECT id, first_value(id) OVER w, nth_value(id, 2) OVER w, sum(value) OVER (w ROWS 1 PRECEDING) FROM logs WINDOW w AS (PARTITION BY level ORDER BY id)
SELECT id, last_value(status) IGNORE NULLS OVER (ORDER BY id) FROM logs
= SELECT id, last_value(status IGNORE NULLS) OVER (ORDER BY id) FROM logs
SELECT service, count(*), sum(count(*)) OVER (), rank() OVER (ORDER BY count(*) DESC) FROM logs GROUP BY service
SELECT service, id FROM (SELECT *, row_number() OVER (PARTITION BY service ORDER BY id DESC) AS rank FROM logs) WHERE rank <= 2
SELECT id FROM (SELECT id, row_number() OVER (ORDER BY id) AS n FROM logs) WHERE id > 500 AND n > 550
SELECT id FROM logs ORDER BY row_number() OVER (PARTITION BY service ORDER BY id), id LIMIT 12

-- Joins
SELECT l.id, s.team FROM logs l JOIN services s ON l.service = s.service
SELECT id, team FROM logs, services WHERE logs.service = services.service AND tier = 1
SELECT id, service, team FROM logs JOIN services USING (service) WHERE service <> 'cart'
SELECT service, count(id) FROM logs FULL JOIN services USING (service) GROUP BY service ORDER BY service
SELECT * FROM (SELECT service, id FROM logs) a NATURAL JOIN (SELECT service, team FROM services) b
SELECT * FROM services a JOIN services b ON a.tier = b.tier
SELECT l.id, s.team FROM logs l LEFT JOIN services s ON l.service = s.service AND l.id > 400
SELECT s.service FROM services s LEFT JOIN logs l ON l.service = s.service WHERE l.id IS NULL
SELECT s.service, l.id FROM services s LEFT JOIN logs l ON l.service = s.service AND l.id > 595
SELECT s.service, l.id FROM logs l RIGHT JOIN services s ON l.service = s.service AND l.id < 3 WHERE l.timestamp IS NULL OR l.id > 1
SELECT s.service, l.id FROM logs l FULL OUTER JOIN services s ON l.service = s.service AND l.id > 590 WHERE l.id IS NULL OR l.id < 5
SELECT count(*) FROM logs CROSS JOIN services
SELECT a.tier, b.service, count(l.id) FROM services a, logs l RIGHT JOIN services b ON l.service = b.service AND l.id < 9 GROUP BY 1, 2
SELECT id FROM logs l WHERE EXISTS (SELECT 1 FROM logs m WHERE m.id < 5 AND l.id > 595) AND NOT EXISTS (SELECT 1 FROM logs l WHERE l.id > 599)
SELECT a.id, b.id FROM logs a JOIN logs b ON b.id = a.id + 150 WHERE a.id < 10 OR a.id > 440
SELECT a.id, b.id FROM logs a JOIN logs b ON a.value = b.value WHERE a.id < 20 AND b.timestamp > '2026-03-03 06:00'
SELECT count(*) FROM logs a JOIN logs b ON a.id = b.id JOIN logs c ON c.id = b.id LEFT JOIN services s ON s.service = c.service
SELECT s.service, l.id FROM services s LEFT JOIN (logs l JOIN logs m ON l.id = m.value AND m.id < 4) ON l.service = s.service
SELECT s.service, top.id FROM services s, LATERAL (SELECT id FROM logs l WHERE l.service = s.service ORDER BY id DESC LIMIT 2) AS top
SELECT id, name FROM logs JOIN (VALUES (404, 'missing'), (500, 'broken')) AS codes (code, name) ON status = code

-- Subqueries
SELECT id FROM logs WHERE value > (SELECT avg(value) + 40 FROM logs)
SELECT id FROM logs WHERE timestamp > (SELECT max(timestamp) FROM logs) - INTERVAL '1 hour'
SELECT id FROM logs WHERE service IN (SELECT service FROM services WHERE tier = 1)
SELECT service FROM services WHERE service NOT IN (SELECT service FROM logs)
SELECT service FROM services s WHERE EXISTS (SELECT 1 FROM logs l WHERE l.service = s.service AND l.id > 597)
SELECT id FROM logs a WHERE NOT EXISTS (SELECT * FROM logs b WHERE b.value > a.value AND a.id > 300) AND id > 290
SELECT service, (SELECT count(*) FROM logs WHERE logs.service = services.service) FROM services
SELECT id FROM logs WHERE value >= ALL (SELECT value FROM logs) OR id = ANY (SELECT tier FROM services)
SELECT service, count(*) FROM logs GROUP BY service HAVING count(*) > (SELECT count(*) / 5.0 FROM logs)
SELECT x.id FROM (SELECT * FROM (SELECT id, value FROM logs ORDER BY id LIMIT 200) y WHERE id > 190) x

-- WITH and set operations
WITH errors AS (SELECT * FROM logs WHERE level = 'error') SELECT count(*) FROM errors
WITH e AS (SELECT id, value FROM logs WHERE NOT ok) SELECT a.id, b.id FROM e a JOIN e b ON a.value = b.value AND a.id < b.id
WITH n AS (SELECT service, count(*) AS c FROM logs GROUP BY service) SELECT service FROM n WHERE c = (SELECT max(c) FROM n)
WITH a AS (SELECT id FROM logs WHERE id < 300), b (n) AS (SELECT id * 2 FROM a) SELECT n FROM b WHERE n IN (SELECT id FROM a) ORDER BY n DESC LIMIT 7
WITH logs AS (SELECT id + 1000 AS id FROM logs) SELECT id FROM logs WHERE id > 1590
WITH a AS (SELECT 1 AS x) SELECT * FROM (WITH a AS (SELECT x + 1 AS x FROM a) SELECT x FROM a) b, a
WITH RECURSIVE walk (id) AS (SELECT id FROM logs WHERE id = 0 UNION ALL SELECT l.id FROM walk w JOIN logs l ON l.id = w.id + 50) SELECT id FROM walk
WITH e AS (SELECT id FROM logs WHERE id % 100 = 0) SELECT id FROM e UNION ALL SELECT id FROM e
SELECT service FROM logs UNION SELECT service FROM services ORDER BY service
SELECT service FROM logs INTERSECT SELECT service FROM services
SELECT service FROM services EXCEPT SELECT service FROM logs
SELECT value FROM logs WHERE id < 400 EXCEPT ALL SELECT value FROM logs WHERE id >= 400
SELECT 'a' AS kind, count(*) FROM logs UNION ALL SELECT 'longer', NULL UNION ALL SELECT team, tier FROM services
(SELECT id FROM logs ORDER BY id LIMIT 2) UNION ALL (SELECT id FROM logs ORDER BY id DESC LIMIT 2) ORDER BY 1
VALUES (1, 'one'), (2, NULL)
SELECT /* a comment */ 1 + 1, 'it''s', NULL, true -- and another

-- The first of each group, and GROUP BY ALL
SELECT DISTINCT ON (service) service, id FROM logs ORDER BY service, timestamp DESC
SELECT DISTINCT ON (level) id FROM logs ORDER BY timestamp DESC LIMIT 4
SELECT DISTINCT ON (attributes->>'region') attributes->>'region', level, count(*) FROM logs GROUP BY 1, 2 ORDER BY 1, 3 DESC, 2
SELECT id FROM logs QUALIFY row_number() OVER (PARTITION BY service ORDER BY timestamp) <= 2 ORDER BY timestamp DESC LIMIT 3
SELECT id, rank() OVER w AS place FROM logs WHERE ok WINDOW w AS (PARTITION BY level ORDER BY value DESC) QUALIFY place = 1 AND id > 9
SELECT level, count(*) AS n FROM logs GROUP BY ALL QUALIFY rank() OVER (ORDER BY count(*) DESC) = 1
=SELECT level, count(*) AS n FROM logs GROUP BY level ORDER BY n DESC LIMIT 1
SELECT attributes->>'region' AS region FROM logs GROUP BY 1 QUALIFY rank() OVER (ORDER BY attributes->>'region') = 1
SELECT 7, upper(service), count(*) + 1, level AS l, max(id) FROM logs GROUP BY ALL HAVING count(*) > 9 ORDER BY 2, 4
=SELECT 7, upper(service), count(*) + 1, level AS l, max(id) FROM logs GROUP BY 2, 4 HAVING count(*) > 9 ORDER BY 2, 4
SELECT count(*) FROM logs GROUP BY ALL
SELECT time_bucket(INTERVAL '7 hours', timestamp), count(*) FROM logs GROUP BY ALL
SELECT service, arg_max(message, id) FROM logs GROUP BY ALL
SELECT json_extract_string(attributes, '$.k8s.pod'), count(*) FROM logs GROUP BY ALL
SELECT date_trunc('day', timestamp, '-05:00') AS day, count(*) FROM logs GROUP BY day
=SELECT date_trunc('day', timestamp - INTERVAL 5 HOUR) + INTERVAL 5 HOUR AS day, count(*) FROM logs GROUP BY day
SELECT hour, count(id) FROM generate_series(TIMESTAMPTZ '2026-02-28 22:00', TIMESTAMPTZ '2026-03-01 03:00', INTERVAL '1 hour') g(hour) LEFT JOIN logs ON date_trunc('hour', timestamp) = hour AND level = 'error' GROUP BY hour ORDER BY hour
SELECT key, count(*), min(e.value) FROM logs, jsonb_each_text(attributes) e WHERE key = 'region' GROUP BY key
=SELECT 'region', count(attributes->>'region'), min(attributes->>'region') FROM logs
SELECT id FROM logs WHERE attributes @> '{"region": "eu", "k8s": {"pod": "pod-1"}}'
=SELECT id FROM logs WHERE (attributes->>'region') = 'eu' AND (attributes->>'$.k8s.pod') = 'pod-1'
SELECT id FROM logs WHERE NOT attributes ? 'region'
=SELECT id FROM logs WHERE (attributes->>'region') IS NULL
SELECT id FROM logs WHERE service SIMILAR TO 'c(art|heck%)'
=SELECT id FROM logs WHERE service IN ('cart', 'checkout')
