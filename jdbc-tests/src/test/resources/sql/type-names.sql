SELECT 255::utinyint, 65535::usmallint, 4294967295::uinteger, 18446744073709551615::ubigint, '340282366920938463463374607431768211455'::uhugeint, 170141183460469231731687303715884105727::hugeint
----
255 | 65535 | 4294967295 | 18446744073709551615 | 340282366920938463463374607431768211455 | 170141183460469231731687303715884105727

SELECT try_cast(256 AS uint8), try_cast(65536 AS uint16), try_cast(4294967296 AS uint32), try_cast(18446744073709551616 AS uint64), try_cast(-1 AS uint128), try_cast(170141183460469231731687303715884105728 AS int128)
----
NULL | NULL | NULL | NULL | NULL | NULL

SELECT (id - 2)::uinteger FROM sales
----
error 22003 -1 UINTEGER column id

SELECT try_cast(l AS utinyint[]), try_cast(l AS int[2]), try_cast({a: l[1]} AS struct(a utinyint)), try_cast(MAP {l[1]: l[1]} AS map(utinyint, int)) FROM (VALUES ([1, 300]), ([-1])) AS t(l)
----
[1,null] | [1,300] | {"a":1} | {"1":1}
[null] | NULL | {"a":null} | NULL

SELECT [1, 2]::int[3]
----
error 22018 2 elements INTEGER[]

SELECT [[1], [2]]::int[1][2], CAST([1] AS integer ARRAY), [1]::int ARRAY[1], '1'::"int", '1'::pg_catalog.int4, CAST('abc' AS varchar(2) CHARACTER SET "UTF-8"), 'abc'::national character varying(1), CAST('1 day' AS interval day to second(6)), '12'::bignum + 1
----
[[1],[2]] | [1] | [1] | 1 | 1 | ab | a | P1D | 13

# A precision rounds once, also where the type holds more digits.
SELECT t::timestamp_s, t::timestamp(2), t::timestamp_ms, t::time(1), s::timestamp(0) FROM (SELECT s, s::timestamp_ns AS t FROM (VALUES ('2024-01-01 10:00:00.4996'), ('9000-01-01 10:00:59.5')) AS v(s))
----
2024-01-01 10:00:00 | 2024-01-01 10:00:00.5 | 2024-01-01 10:00:00.5 | 10:00:00.5 | 2024-01-01 10:00:00
9000-01-01 10:01:00 | 9000-01-01 10:00:59.5 | 9000-01-01 10:00:59.5 | 10:00:59.5 | 9000-01-01 10:01:00

SELECT 'infinity'::timestamp(0), DATE '2024-01-01'::timestamp(0)
----
infinity | 2024-01-01 00:00:00

SELECT '10:00+01'::timetz
----
error 42000 timetz timestamptz

# The error of an explicit or implicit cast names its position and its column.
SELECT 1,
  trim(price)::decimal(10, 2) FROM (VALUES ('1'), ('N/A')) AS t(price)
----
error 22018 Line 2, 'N/A' column price

SELECT 1 FROM (VALUES ('1'), ('N/A')) AS t(price) WHERE price > 10
----
error 22018 Line 1, 'N/A' column price

SELECT double precision '1.5', decimal(4, 1) '1.25', varchar(2) 'abc', timestamp(0) without time zone '2024-01-01 10:00:00.7', localtimestamp(0) = date_trunc('second', localtimestamp(0))
----
1.5 | 1.3 | ab | 2024-01-01 10:00:01 | true

# DuckDB's and Python's text forms of nested values.
SELECT $$[a, b c, NULL, 'NULL', 'it\'s', "q,", 10:00]$$::text[], '{a=1, b=2}'::map(text, int), $$[{'a': [1, 2], b: x}]$$::struct(a int[], b text)[]
----
["a","b c",null,"NULL","it's","q,","10:00"] | {"a":1,"b":2} | [{"a":[1,2],"b":"x"}]

SELECT $$['a]$$::text[]
----
error 22018 ['a] ARRAY(VARCHAR)

SELECT 'a'::enum('a', 'b')
----
error 42000 enum text
