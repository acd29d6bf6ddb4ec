SELECT 12345678.9e0::text, 'x' || 5e-4, concat(1e15, ' ', 1.5e-7), [1e7, 1e20], to_json({'a': 5e-4}), 1e7::real, 2.5e10
----
12345678.9 | x0.0005 | 1e+15 1.5e-07 | [10000000.0,1e+20] | {"a":0.0005} | 10000000.0 | 25000000000.0

# A REAL equals the constant that it prints as, and its exact value.
SELECT single = 1.1, single > 1.1, single <= 1.1, single = 1.1e0, single IN (1.1, 2), single BETWEEN 1 AND 1.1,
    single = 1.100000023841858, single = 1.10000003, single = ANY ([1.1, 100]), [single] = [1.1], 1.1e0 = 1.1::real
FROM kinds
----
true | false | true | true | true | true | true | false | true | true | true

SELECT count(*) FROM kinds WHERE single = 1.1 AND single <= 1.1 AND single NOT IN (1.10000003)
----
1

SELECT single, coalesce(single, 0), typeof(coalesce(single, 16777217)) FROM kinds JOIN (VALUES (1.1), (2.2)) AS t(x) ON single = x
----
1.1 | 1.1 | DOUBLE

SELECT id FROM sales WHERE price = 0.05::real
----
2

SELECT printf('%g %g %g %g %.3g %#g %G', 100e0, 0.1e0, 1234567e0, 1e-5, 999.9, 1e0, 1e-10)
----
100 0.1 1.23457e+06 1e-05 1e+03 1.00000 1E-10

SELECT printf('%e|%.0f|%.2f|%8.2f|%-6.1f|%+08.2f|%,.1f|%f|%5f', 0e0, 2.5e0, 1.005, -0e0, 3, 1.5, 1234567.25, 'NaN'::double, '-inf'::double)
----
0.000000e+00|2|1.01|   -0.00|3.0   |+0001.50|1,234,567.3|nan| -inf

SELECT printf('%i %lld %.3d %*d %,d %#x %o %b %c %d%%', 1, 2, 3, 4, 5, 1234567, 255, 8, 5, 65, true), printf('%2$s|%1$4.2s', '日本😀', 1e7)
----
1 2 003    5 1,234,567 0xff 10 101 A 1% | 10000000.0|  日本

SELECT printf('%d %d', id) FROM sales
----
error 22023 value

SELECT printf('%d', item) FROM sales
----
error 22023 %d VARCHAR

# A cast to an integer takes the exact value, and one to a decimal the printed digits.
SELECT power(2, 62)::bigint, 12345679000::real::bigint, 0.1::real::decimal(20, 15)
----
4611686018427387904 | 12345678848 | 0.100000000000000

SELECT sign('NaN'::double), sign(-0.5e0), factorial(0), factorial(20)
----
0 | -1 | 1 | 2432902008176640000

SELECT factorial(id - 2) FROM sales
----
error 22023 negative -1

SELECT width_bucket(5e307, 0, 1.7e308, 10), width_bucket(-1e-20::float8, -1, 0, 10), width_bucket(0, -1, 0, 10), width_bucket('-inf'::float8, 0, 1, 4), width_bucket(29, 0, 100, 100), width_bucket(10, 10, 0, 5), width_bucket(11, 10, 0, 5), width_bucket(0, 10, 0, 5)
----
3 | 10 | 11 | 0 | 30 | 1 | 0 | 6
