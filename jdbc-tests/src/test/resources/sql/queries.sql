# NULLs sort last in both directions, and ties keep the order of the file.
SELECT id FROM sales ORDER BY quantity DESC
----
4
1
2
5
3

SELECT id FROM sales ORDER BY paid NULLS FIRST, -id LIMIT 2 OFFSET 1
----
2
5

SELECT id FROM sales ORDER BY id OFFSET 3 ROWS FETCH FIRST 3000000000 ROWS ONLY;
----
4
5

SELECT id FROM (SELECT * FROM sales ORDER BY id DESC LIMIT 3) WHERE id <> 4
----
5
3

SELECT quantity, count(*) AS n, sum(DISTINCT id / 3) FROM sales GROUP BY quantity HAVING n > 1
----
1 | 2 | 1

# In GROUP BY and HAVING a column wins over an alias; in ORDER BY the alias does.
SELECT id % 2 AS id, count(*) FROM sales GROUP BY id HAVING id > 3 ORDER BY id
----
0 | 1
1 | 1

SELECT id % 2 AS odd, sum(id) AS id FROM sales GROUP BY odd HAVING sum(id) > 6 ORDER BY sum(id)
----
1 | 9

SELECT id % 2, max(price) FROM sales GROUP BY 1 ORDER BY count(*) DESC
----
1 | 100.00
0 | 0.05

SELECT DISTINCT paid FROM sales ORDER BY 1
----
false
true
NULL

WITH cheap AS (SELECT id, price * 2 AS twice FROM main.sales WHERE price < 5) SELECT * FROM cheap WHERE twice > 0
----
1 | 9.00
2 | 0.10

SELECT * FROM (SELECT paid, count(*) AS n FROM sales GROUP BY paid) WHERE paid AND n > 1
----
true | 3

SELECT id FROM sales WHERE id = 1 UNION ALL SELECT price FROM sales WHERE id = 2 UNION SELECT 1 ORDER BY 1
----
0.05
1.00

SELECT a, b FROM (VALUES (1, 'x'), (2.5, 'yy'), (NULL, NULL)) AS t(a, b) WHERE a > 1 OR a IS NULL
----
2.5 | yy
NULL | NULL

SELECT year, date, value, user, count, end, timestamp, left, rows, interval, localtime, mixedcase, "two words", `offset` FROM WORDS w WHERE w.date = 2 AND count = 5 ORDER BY year
----
1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9 | 10 | 11 | 12 | 13 | 14

SELECT CASE WHEN end > 1 THEN end END AS order, main.words.year FROM main.words
----
6 | 1

SELECT prise FROM sales
----
error 42703 Line 1, column 8 "price"

SELECT * FROM sale
----
error 42P01 Line 1, column 15 "sales"

SELECT lenght(item) FROM sales
----
error 42883 "length"

SELECT id FROM sales WHERE
----
error 42601 unexpected end of statement

SELECT id,, FROM sales
----
error 42601 Line 1, column 11

SELECT 'unclosed
----
error 42601

SELECT id, count(*) FROM sales
----
error 42601 grouped

SELECT sum(item) FROM sales
----
error 42804 VARCHAR

SELECT 1; SELECT 2
----
2

DELETE FROM sales
----
error 25006 writable=true

# What cannot run is refused by name.
SELECT * FROM sales a ASOF JOIN sales b ON a.id >= b.id AND b.id IN (SELECT id FROM staff)
----
error 42000 ASOF

SELECT (SELECT count(*) FROM sales a FULL JOIN (SELECT s.id) b ON a.id IN (SELECT id FROM sales)) FROM staff s
----
error 42000 subquery FULL

SELECT (SELECT max(s.id) FROM words) FROM sales s
----
error 42000 aggregate outer

SELECT (SELECT count(*) FROM sales WHERE id = s.id GROUP BY ROLLUP (paid) LIMIT 1) FROM sales s
----
error 42000 ROLLUP

SELECT * FROM read_xlsx('sales.xlsx')
----
error 42883 read_xlsx

SELECT * FROM sales ASOF LEFT JOIN staff ON sales.id = staff.id
----
error 42601 ASOF exactly one

SELECT * FROM sales RIGHT SEMI JOIN staff USING (id)
----
error 42000 RIGHT SEMI

SELECT staff.id FROM (staff JOIN teams USING (team)) j
----
error 42703 staff

SELECT row(1 AS a, 2 AS b)
----
error 42601 AS is not allowed in a row constructor

SELECT * FROM (VALUES (1 AS a, 2 AS b))
----
error 42601 AS is not allowed in a row constructor

SELECT id FROM staff OFFSET 7 - 1
----
7

WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 3) CYCLE n SET seen TO true DEFAULT false USING path SELECT * FROM r
----
error 42601 did not expect

SELECT 0x1G
----
error 42601 0x1G

SELECT count(*) FROM teams.parquet, read_parquet('words.parquet', union_by_name = true)
----
4

# Values are collected in the order of the rows, though several workers share them.
SELECT string_agg(range::varchar) = string_agg(range::varchar ORDER BY range) FROM range(900000)
----
true

SELECT bool_and(plain = ordered), count(*) FROM (SELECT string_agg(n::varchar) AS plain, string_agg(n::varchar ORDER BY n DESC) AS ordered FROM (SELECT range AS n FROM range(600000) ORDER BY 1 DESC) GROUP BY n % 3)
----
true | 3

# Counted by value: ties ascend, NULL is skipped, and the other calls are merged from partial results.
SELECT i % 2, approx_top_k(nullif(i * i % 7, 4), 2), count(*), count(nullif(i, 3)), max(i), sum(i) FROM range(70) t(i) GROUP BY 1 ORDER BY 1
----
0 | [1,2] | 35 | 35 | 68 | 1190
1 | [1,2] | 35 | 34 | 69 | 1225

SELECT approx_top_k(i, 2), count(*) FROM range(0) t(i)
----
NULL | 0

SELECT approx_top_k(i % 3, 2) FILTER (WHERE i > 0), approx_top_k(i % 4, 1), median(i) FROM range(9) t(i)
----
[1,2] | [0] | 4.0

SELECT max(x, 2), min(x, 3) FROM (VALUES (1e0), (-0e0), ('NaN'), (NULL), (-2e0), ('Infinity'), (3e0)) t(x)
----
["NaN","Infinity"] | [-2.0,-0.0,1.0]
