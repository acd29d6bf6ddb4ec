# Forms of queries that DuckDB lacks or answers differently, and errors. like-duckdb/clauses.txt has the others.
SELECT id FROM staff ORDER BY pay FETCH FIRST 1 ROW WITH TIES
----
4
7

SELECT id FROM staff ORDER BY pay OFFSET 1 FETCH FIRST 2 ROWS WITH TIES
----
7
2
3

SELECT id FROM staff FETCH FIRST 1 ROW WITH TIES
----
error 42601 ORDER BY

SELECT t.team, s.id FROM teams t, LATERAL (SELECT id FROM staff ORDER BY id DESC LIMIT t.team // 10) s WHERE t.team < 30 ORDER BY ALL
----
10 | 7
20 | 6
20 | 7

SELECT id FROM staff LIMIT 101%
----
error 22023 100 101

SELECT id FROM staff LIMIT (SELECT -1)
----
error 22023 negative

SELECT id FROM staff LIMIT id
----
error 42703 id

SELECT place.geo.*, (lines[1]).* EXCLUDE (n) FROM visits WHERE id = 1
----
59.9 | 10.7 | x

SELECT id.* FROM visits
----
error 42804 struct INTEGER

SELECT unnest({a: random(), b: 1})
----
error 42601 volatile

SELECT unnest(lines, depth := 2) FROM visits
----
error 42601 max_depth

SELECT unnest(lines, recursive := true), count(*) FROM visits WHERE id = 4 GROUP BY ALL ORDER BY ALL
----
x | 3 | 1
y | NULL | 1

SELECT * FROM string_to_table('a b', ' ') WITH ORDINALITY
----
a | 1
b | 2

SELECT COLUMNS(c -> c LIKE '%a%') FROM staff WHERE id = 1
----
Ada | 10 | 900

SELECT COLUMNS('nothing') FROM staff
----
error 42703 COLUMNS matches no column

SELECT COLUMNS(['paye']) FROM staff
----
error 42703 paye "pay"

SELECT COLUMNS('id') + COLUMNS('pay') FROM staff
----
error 42601 same columns

SELECT COLUMNS('(i)d') AS "\2" FROM staff
----
error 42601 group 2

SELECT COLUMNS(name) FROM staff
----
error 42601 depend on a row

SELECT 1 AS a, 2 AS A UNION BY NAME SELECT 3 AS a
----
error 42P07 twice

FROM staff a ASOF JOIN teams b ON a.team > b.team AND a.pay < b.budget
----
error 42601 exactly one has 2

PIVOT staff ON (team, boss) USING sum(pay) GROUP BY name ORDER BY name DESC LIMIT 1
----
Gus | NULL | NULL | NULL | NULL | 300

PIVOT staff ON team USING pay
----
error 42601 aggregate pay

PIVOT range(10001) ON range
----
error 54000 10000 columns

FROM teams t, LATERAL (PIVOT (FROM staff WHERE team = t.team) ON boss GROUP BY team)
----
error 42000 outer rows IN

# The cast is not evaluated for the values that are not listed.
PIVOT (FROM (VALUES (1, '5'), (10, 'x')) t(k, v)) ON k IN (1, 2, 3, 4, 5, 6, 7, 8, 9) USING sum(v::int)
----
5 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL

FROM (SELECT 1 AS a, NULL::int AS b) UNPIVOT ((x, y) FOR n IN ((a, b)))
----
a_b | 1 | NULL

FROM (DESCRIBE SELECT unnest(place, recursive := true, keep_parent_names := true), min(COLUMNS('^(i)d')) OVER () AS "\1_\0" FROM visits) SELECT column_name
----
city
geo.lat
geo.lon
i_id

FROM (DESCRIBE PIVOT (FROM (VALUES ('a', 1, 1), ('A', 2, 1), ('k', 3, 1)) t(n, v, k)) ON n USING sum(v)) SELECT column_name
----
k
A
a_1
k_1

SELECT string_agg(column_name) FROM (DESCRIBE PIVOT staff ON team IN (10 AS ten, NULL) USING sum(pay) AS s, count(*) GROUP BY boss)
----
boss,ten_s,ten_count(*),NULL_s,NULL_count(*)

FROM staff USING SAMPLE 10% (stratified)
----
error 42601 stratified reservoir

FROM (SHOW TABLES)
----
error 42000 SHOW information_schema

# The extreme values are distinct from NULL.
WITH t(v) AS (VALUES (-9223372036854775807 - 1), (0), (9223372036854775807), (NULL), (NULL))
SELECT a.v, b.v, c.v FROM (FROM t, range(3) WHERE v IS NOT NULL) a ASOF LEFT JOIN t b ON a.v >= b.v ASOF LEFT JOIN t c ON a.v < c.v GROUP BY ALL ORDER BY 1
----
-9223372036854775808 | -9223372036854775808 | 0
0 | 0 | 9223372036854775807
9223372036854775807 | 9223372036854775807 | NULL
