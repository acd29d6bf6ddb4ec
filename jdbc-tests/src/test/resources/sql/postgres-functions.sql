# PostgreSQL's functions, and errors, which the comparison with DuckDB does not cover.
SELECT array_positions(tags, NULL), array_replace(tags, 'b', NULL), array_to_string(tags, ',', '?'), array_position(tags, 'b', 2), array_dims(tags), array_ndims(tags), array_lower(tags, 1), array_fill(id, ARRAY[id - 1]) FROM visits ORDER BY id
----
[3] | ["a",null,null] | a,b,? | 2 | [1:3] | 1 | 1 | []
[] | [] |  | NULL | NULL | NULL | NULL | [2]
NULL | NULL | NULL | NULL | NULL | NULL | NULL | [3,3]
[] | [null] | b | NULL | [1:1] | 1 | 1 | [4,4,4]

SELECT trim_array([1], 2)
----
error 22023 trim_array 2

SELECT list_distance([1, 2], [1])
----
error 22023 length 2 1

SELECT list_cosine_similarity([1, NULL], [1, 2])
----
error 22023 NULL element 2

SELECT struct_insert({a: 1}, A := 2)
----
error 42P07 A struct_update

SELECT justify_hours(INTERVAL '1 day -25 hours') = INTERVAL '-1 hour', day(justify_hours(INTERVAL '2 days -1 hour')), month(justify_days(INTERVAL '-2 months 1 day')), day(justify_days(INTERVAL '-2 months 1 day')), hour(justify_interval(INTERVAL '1 month -1 hour')), make_interval(days => 2, mins => 3) = INTERVAL '2 days 3 minutes'
----
true | 1 | -1 | -29 | 23 | true

SELECT date_trunc('day', TIMESTAMPTZ '2001-02-16 20:38:40+00', 'Australia/Sydney') = TIMESTAMPTZ '2001-02-16 13:00:00+00', to_timestamp('2024-11-03 01:30', 'YYYY-MM-DD HH24:MI'), to_date('20240229', 'YYYYMMDD'), to_date('2024-2-9', 'YYYY-MM-DD')
----
true | 2024-11-03 01:30:00-05:00 | 2024-02-29 | 2024-02-09

SELECT '[' || to_char(x, '$9,999.00') || to_char(x, 'S9999') || to_char(x, '9999.9MI') || to_char(x, '9999PR') || to_char(x, 'FM9990.0%') || ']' FROM (VALUES (-12.34), (1234.5)) t(x) ORDER BY x
----
[$   -12.34  -12  12.3-  <12>-12.3%]
[$ 1,234.50+12351234.5  1235 1234.5%]

SELECT to_number('12,454.8-', '99G999D9S'), to_number('<12>', '99PR'), to_number('1.239', '9.99')
----
-12454.8 | -12 | 1.23

# PostgreSQL drops the last digit.
SELECT to_number('1234', '999')
----
error 22018 1234 999

SELECT quote_ident('user'), quote_ident('a"b'), quote_ident('plain_1'), quote_literal('a\b'), pg_size_pretty(10239), pg_size_pretty(10240), pg_size_pretty(-20971520), to_oct(-1), similarity('', 'a'), width_bucket(1, [2, 3])
----
"user" | "a""b" | plain_1 | E'a\\b' | 10239 bytes | 10 kB | -20 MB | 37777777777 | 0.0 | 0
