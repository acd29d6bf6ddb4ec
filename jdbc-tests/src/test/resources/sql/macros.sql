CREATE MACRO add(a, b) AS a + b; SELECT add(1, 2), ADD(range, add(range, 0.5)), (range).add(1) FROM range(2, 3)
----
3 | 4.5 | 3

CREATE MACRO vat(x, rate := 0.2, scale := -1) AS round(x * (1 + rate), -scale);
SELECT vat(10), vat(10, rate := 0.5), vat(10, 0.1, 0), vat(scale => 0, x => 1)
----
12.0 | 15.0 | 11 | 1

CREATE TEMP FUNCTION f() AS CASE WHEN NOT false THEN CAST(1 AS VARCHAR) END, (a INTEGER) AS a, (a, b) AS NULL;
SELECT f(), f('4') + 1, f(1, 2)
----
1 | 5 | NULL

CREATE MACRO f(a, b := 1) AS a + b; SELECT f(1, c := 2)
----
error 42883 takes (a, b

CREATE MACRO f(a, b := 1) AS a + b; SELECT f(1, a := 2)
----
error 42883 takes

# Each argument is evaluated once: in a plain body, a lambda, an aggregate, a window and a subquery.
CREATE MACRO zero(x) AS x - x;
CREATE MACRO spread(x) AS list_reduce(list_transform([1, 2], i -> x), (a, b) -> a - b);
CREATE MACRO totals(x) AS max(x + 0) - max(x * 1);
CREATE MACRO own(x) AS x - max(x) OVER (ROWS CURRENT ROW);
CREATE MACRO nested(x) AS x - (SELECT x);
SELECT max(abs(a) + abs(b) + abs(c) + abs(d)), totals(random())
FROM (SELECT zero(random()) AS a, spread(random()) AS b, own(random()) AS c, nested(random()) AS d FROM range(50))
----
0.0 | 0.0

CREATE MACRO twice(x) AS x + x;
SELECT twice(twice(twice(twice(twice(twice(twice(twice(twice(twice(twice(twice(twice(twice(twice(twice(twice(twice(twice(twice(range)))))))))))))))))))) FROM range(1, 2)
----
1048576

CREATE MACRO ifelse(c, a, b) AS CASE WHEN c THEN a ELSE b END; SELECT ifelse(range = 0, -1, 4 / range) FROM range(3)
----
-1
4
2

# The body captures no column, lambda parameter or common table of the caller, and an argument none of the body.
CREATE MACRO f(a) AS a + range; SELECT f(1) FROM range(1)
----
error 42703 macro range

CREATE MACRO plus_each(x) AS list_transform([1, 2], i -> i + x); SELECT list_transform([10, 20], i -> plus_each(i))
----
[[11,12],[21,22]]

CREATE MACRO below(n) AS (SELECT count(*) FROM range(10) WHERE range < n); SELECT below(range), below(4) FROM range(2, 4)
----
2 | 4
3 | 4

CREATE MACRO sale_count() AS (SELECT count(*) FROM sales); WITH sales AS (SELECT 1) SELECT sale_count() FROM sales
----
5

CREATE MACRO swap(a, b) AS [b, a]; CREATE MACRO same(a, b) AS swap(b, a); SELECT same(b, a + 0) FROM (SELECT 1 AS a, 2 AS b)
----
[2,1]

CREATE MACRO field(s) AS s.a + s.b; SELECT field({'a': range, 'b': 2}) FROM range(1, 2)
----
3

CREATE MACRO wavg(x, w) AS sum(x * w) / sum(w); CREATE MACRO square(x) AS x * x;
SELECT square(range % 2 + 1), wavg(range + 1, 1.0) = avg(range + 1), square(sum(range)) FROM range(4) GROUP BY square(range % 2 + 1) ORDER BY 1
----
1 | true | 4
4 | true | 16

CREATE MACRO total(x) AS sum(x); SELECT total(max(range)) FROM range(2)
----
error 42601 aggregate

CREATE MACRO upper(s) AS upper(s) || '!'; SELECT upper('a')
----
A!

CREATE MACRO f(x) AS g(x); CREATE MACRO g(x) AS f(x); SELECT f(1)
----
error 42883 itself

CREATE MACRO f(x) AS x + 1; SELECT 1,
  f([1])
----
error 42804 Line 2, column 3

CREATE MACRO a(x) AS [x, x, x, x, x, x, x, x]; CREATE MACRO b(x) AS [a(x), a(x), a(x), a(x), a(x), a(x), a(x), a(x)];
CREATE MACRO c(x) AS [b(x), b(x), b(x), b(x), b(x), b(x), b(x), b(x)]; CREATE MACRO d(x) AS [c(x), c(x), c(x), c(x), c(x), c(x), c(x), c(x)];
CREATE MACRO e(x) AS [d(x), d(x), d(x)]; SELECT e(1)
----
error 54000 expands

CREATE MACRO f() AS 1; CREATE MACRO IF NOT EXISTS f() AS 2; CREATE VIEW v AS SELECT f() AS n; SET VARIABLE first = (FROM v);
CREATE OR REPLACE MACRO f() AS 3; BEGIN; DROP MACRO f; CREATE MACRO f() AS 4; ROLLBACK; SELECT getvariable('first'), n FROM v
----
1 | 3

CREATE MACRO f() AS 1; CREATE MACRO F() AS 2; SELECT 1
----
error 42P07 REPLACE

CREATE MACRO f() AS 1; DROP FUNCTION f; DROP MACRO TABLE IF EXISTS f; SELECT f()
----
error 42883 function f

CREATE MACRO f(a, b := 1) AS a + b; CREATE MACRO t() AS TABLE FROM sales; SHOW MACROS
----
f | MACRO | (a, b := 1) AS a + b
t | TABLE MACRO | () AS TABLE FROM sales

# A parameter hides an unqualified column.
CREATE MACRO one(range) AS TABLE SELECT r.range AS n FROM range(9) r WHERE r.range = range; SELECT one.n FROM one(3)
----
3

CREATE MACRO steps(n, step := 1) AS TABLE WITH s AS (FROM range(0, n, step)) SELECT range FROM s UNION ALL SELECT (SELECT n);
SELECT list(x ORDER BY x) FROM steps(2 + 3, step := 2) t(x)
----
[0,2,4,5]

CREATE MACRO upto(n) AS TABLE (SELECT range AS k, (SELECT n) AS m FROM range(9) WHERE range < n);
SELECT range, sum(k), max(m) FROM range(2, 4), upto(range + 1) GROUP BY 1 ORDER BY 1
----
2 | 3 | 3
3 | 6 | 4

CREATE MACRO pair(x) AS TABLE VALUES (x), (x), ((SELECT x)); SELECT count(DISTINCT column1), count(*) FROM pair(random())
----
1 | 3

CREATE MACRO t() AS TABLE SELECT 1; SELECT t()
----
error 42883 FROM

CREATE MACRO f(x) AS x + ?; SELECT 1
----
error 42601 parameters

CREATE FUNCTION f(a integer) RETURNS integer AS 'SELECT 1' LANGUAGE sql
----
error 42000 PostgreSQL MACRO

PREPARE q(INTEGER) AS SELECT $1 + 1, $2, $name; EXECUTE q('4', NULL, name := 'x')
----
5 | NULL | x

PREPARE q AS SELECT count(*) FROM sales; DEALLOCATE q; EXECUTE q
----
error 42883 q

INSTALL json; LOAD 'httpfs'; ANALYZE; VACUUM ANALYZE sales; FORCE CHECKPOINT; SELECT 1
----
1

LOAD spatial
----
error 42000 LOAD extensions

CREATE MACRO size(t) AS (SELECT count(*) FROM query_table(t)); SELECT size('sales'), size('main."sales"')
----
5 | 5

CREATE MACRO read_rows(t) AS TABLE FROM query_table(t); CREATE MACRO count_rows(u) AS (SELECT count(*) FROM query_table(u));
SELECT count(*), count_rows(main.sales) FROM read_rows(sales)
----
5 | 5

CREATE VIEW v AS SELECT 1 AS a, 'x' AS b; PRAGMA table_info('v')
----
0 | a | INTEGER
1 | b | VARCHAR

CREATE VIEW v AS SELECT 1 AS a;
SELECT column_name, column_index, (SELECT view_name FROM duckdb_views()), (SELECT temporary FROM duckdb_tables() WHERE table_name = 'sales'),
    (SELECT schema_name FROM duckdb_schemas()), (SELECT value FROM duckdb_settings() WHERE name = 'writable')
FROM duckdb_columns() WHERE table_name = 'v'
----
a | 1 | v | false | main | false

SELECT * FROM sales WHERE 1 > $1
----
error 42000 $1 ?
