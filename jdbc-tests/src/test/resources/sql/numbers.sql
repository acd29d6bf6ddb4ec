# Integer division truncates; a quotient of decimals is a decimal.
SELECT 7 / 2, -7 / 2, -7 % 3, 7 / 2.0, 1.5 * 1.5, 0.1 + 0.2, 2e0 * 3
----
3 | -3 | -1 | 3.5000000000000000 | 2.25 | 0.3 | 6.0

SELECT sum(quantity), avg(quantity), sum(price), avg(id), sum(price * price) FROM sales
----
2147483652 | 536870913.0 | 102.30 | 3.0 | 10025.3150

SELECT count(*), count(price), sum(id), avg(price), min(item) FROM sales WHERE id > 9
----
0 | 0 | NULL | NULL | NULL

SELECT quantity + 1 FROM sales
----
error 22003 overflow

SELECT 9223372036854775807 + id FROM sales
----
error 22003 overflow

SELECT id / (quantity - 1) FROM sales
----
error 22012 zero

SELECT ratio / 0 FROM sales
----
error 22012 zero

# A guard protects what it guards, even a constant.
SELECT CASE WHEN quantity = 1 THEN 0 ELSE 10 / (quantity - 1) END, CASE WHEN id > 9 THEN 1 / 0 END FROM sales WHERE id < 4
----
5 | NULL
0 | NULL
NULL | NULL

SELECT id FROM sales WHERE quantity - 1 <> 0 AND 10 / (quantity - 1) > 1
----
1

SELECT CAST(2.5 AS INT), CAST(-2.5 AS INT), CAST(2.6e0 AS INT), CAST(1.995 AS DECIMAL(4, 2)), '12'::int * 2, 1 + 1::double / 4
----
3 | -3 | 3 | 2.00 | 24 | 1.25

SELECT CAST(price AS DECIMAL(3, 1)) FROM sales
----
error 22003 DECIMAL(3,1)

SELECT CAST(item AS INT) FROM sales
----
error 22018 apple

SELECT round(price, 1), floor(price), ceil(price), abs(price), -price, round(ratio), sign(price) FROM sales WHERE id IN (1, 3)
----
4.5 | 4 | 5 | 4.50 | -4.50 | 1.0 | 1
-2.3 | -3 | -2 | 2.25 | 2.25 | -0.0 | -1

SELECT round(1234, -2), round(2.345e0, 2), power(2, 10), sqrt(9), mod(7, 4), log(100)
----
1200 | 2.35 | 1024.0 | 3.0 | 3 | 2.0

SELECT sqrt(-id) FROM sales
----
error 22023 sqrt

SELECT huge + 1, wide * 1000, wide > 12345678901234567890.1234567889, tiny * tiny FROM kinds
----
18446744073709551616 | 12345678901234567890123.456789000 | true | 40000

SELECT wide * wide FROM kinds
----
error 22003 overflow

# A constant is never rounded or wrapped to the column's type.
SELECT count(*) FILTER (WHERE quantity < 1.5), count(*) FILTER (WHERE quantity = 1.5), count(*) FILTER (WHERE id < 4294967297), count(*) FILTER (WHERE price > 0.049) FROM sales
----
2 | 0 | 5 | 3

# NaN is above every number and equals itself, and the zeros are equal.
SELECT id FROM sales WHERE ratio > 100 OR ratio = 0
----
2
3
4

SELECT count(DISTINCT ratio), max(ratio), count(*) FILTER (WHERE ratio = ratio) FROM sales
----
3 | NaN | 4

# Decimals compare exactly even where no type of 38 digits holds both.
WITH a(x) AS (VALUES (repeat('9', 38)::decimal(38, 0)), (-repeat('9', 38)::decimal(38, 0)), (3), (NULL), (repeat('9', 32)::decimal(38, 0))), b(y) AS (VALUES ((repeat('9', 32) || '.999999')::decimal(38, 6)), (-(repeat('9', 32) || '.999999')::decimal(38, 6)), (3), (2.999999), (repeat('9', 32)::decimal(38, 6))) SELECT count(*) FILTER (WHERE x < y), count(*) FILTER (WHERE x = y), count(*) FILTER (WHERE y < x), count(*) FILTER (WHERE x IS DISTINCT FROM y), (SELECT count(*) FROM a JOIN b ON x = y), (SELECT count(*) FROM a JOIN b ON x > y) FROM a, b
----
8 | 2 | 10 | 23 | 2 | 10

# The minimum or maximum is in the first, a middle or the last batch, or is the underlying value of a NULL row.
SELECT min(i), max(i), max(-abs(i - 5000)), min(abs(i - 9000)), max(nullif(i, 9999)), min(nullif(i, 0)), max(i - 9223372036854775807 - 1)
FROM range(10000) t(i)
----
0 | 9999 | 0 | 0 | 9998 | 1 | -9223372036854765809
