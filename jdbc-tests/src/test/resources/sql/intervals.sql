SELECT extract(epoch FROM INTERVAL '1 year')::bigint, extract(epoch FROM INTERVAL '-13 months')::bigint, epoch(INTERVAL '1000 years')::bigint, epoch_ms(INTERVAL '1 year')
----
31557600 | -34149600 | 31557600000 | 31104000000

SELECT INTERVAL '1.1 year', INTERVAL '1.99 year', INTERVAL '-1.13 year', INTERVAL '1.55 month', INTERVAL '.5 day', INTERVAL 'P1.5Y', INTERVAL 'PT1.5H'
----
P1Y1M | P2Y | P-1Y-2M | P1M16DT12H | PT12H | P1Y6M | PT1H30M

SELECT INTERVAL '1-2', INTERVAL '3 4:05:06', INTERVAL '100:00:00', INTERVAL '1:30.5', INTERVAL '10', INTERVAL '@ 1 day, 2 hours ago'
----
P1Y2M | P3DT4H5M6S | PT100H | PT1M30.5S | PT10S | P-1DT-2H

SELECT INTERVAL '1:75'
----
error 22018 1:75

# A qualifier drops what is smaller than its last unit.
SELECT INTERVAL '1.5' DAY, INTERVAL '-1.9' HOUR, INTERVAL '1.5' SECOND, INTERVAL (2.5) HOUR, INTERVAL '1 2:03:04' DAY TO MINUTE, INTERVAL '1:02:03' MINUTE TO SECOND, INTERVAL '5' YEAR TO MONTH, INTERVAL '-1-2' YEAR TO MONTH
----
P1D | PT-1H | PT1.5S | PT2H | P1DT2H3M | PT1H2M3S | P5M | P-1Y-2M

SELECT INTERVAL '1 month' / 7, INTERVAL '1 hour' / 7, INTERVAL '3 days' * (1 / 3::float8), INTERVAL '3 nanoseconds' * 2, date_trunc('hour', INTERVAL '1 day 02:30:00')
----
P4DT6H51M25.6896S | PT8M34.285714S | P1D | PT0.000000006S | P1DT2H

SELECT date_diff('week', DATE '2024-03-09', DATE '2024-03-11'), date_diff('week', DATE '2024-03-16', DATE '2024-03-09'), date_diff('century', DATE '1999-03-09', DATE '2000-03-11'), date_diff('isoyear', DATE '2021-01-01', DATE '2021-01-05'), date_diff('doy', DATE '2021-01-01', DATE '2021-01-25'), date_diff('hour', DATE '2024-03-10', TIMESTAMPTZ '2024-03-11 00:00')
----
0 | -1 | 1 | 1 | 24 | 23

SELECT date_sub('month', DATE '2024-01-31', DATE '2024-02-29'), date_sub('month', DATE '2024-02-29', DATE '2024-01-31'), date_sub('month', TIMESTAMP '2024-01-31 12:00', TIMESTAMP '2024-02-29 11:00'), date_sub('year', DATE '2024-02-29', DATE '2025-02-28'), date_sub('hour', TIME '10:59', TIME '12:01'), timestampdiff('month', DATE '2024-01-31', DATE '2024-02-29')
----
1 | -1 | 0 | 1 | 1 | 0

# A NULL unit or format gives NULL.
SELECT date_part(NULL, sold), date_trunc(NULL, sold), date_diff(NULL, sold, sold), date_sub(NULL, sold, sold), timestampadd(NULL, 1, sold), encode('a', NULL), decode('a', NULL), array_length([1], NULL), struct_extract({'null': 1}, NULL) FROM sales WHERE id = 1
----
NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL

SELECT make_time(1, 2, 60), make_time(24, 0, 0), make_timestamp(2024, 1, 1, 23, 59, 60), century(make_date(0, 1, 1)), date_trunc('isoyear', DATE '2021-01-01'), DATE '2024-01-05' - '2024-01-01', TIMESTAMPTZ '2024-11-02 01:30' + INTERVAL 1 DAY
----
01:03:00 | 24:00:00 | 2024-01-02 00:00:00 | -1 | 2019-12-30 00:00:00 | 4 | 2024-11-03 01:30:00-05:00

SELECT make_time(1, 2, 'NaN'::float8)
----
error 22003 TIME

SELECT epoch_ms(TIMESTAMP '1970-01-01 00:00:00.0009'), timestampadd('nanosecond', 1500, TIMESTAMP '2024-01-01'), date_bin(INTERVAL '5 hours', DATE '2024-03-11', DATE '2024-01-02')
----
1 | 2024-01-01 00:00:00.0000015 | 2024-03-10 23:00:00

SELECT hour(TIME '24:00'), TIME '24:00' - TIME '00:00', TIME '24:00' + INTERVAL 1 HOUR, DATE '2020-01-01' + TIME '24:00', TIMESTAMP '2020-01-01 24:00:00'
----
24 | PT24H | 01:00:00 | 2020-01-02 00:00:00 | 2020-01-02 00:00:00

SELECT year(d), date_trunc('month', d), d + INTERVAL 1 DAY, strftime(d, '%Y'), date_diff('day', DATE '2020-01-01', d) FROM (VALUES (DATE 'infinity'), (DATE '2020-02-03'), (DATE '-infinity')) AS t(d)
----
NULL | infinity | infinity | infinity | NULL
2020 | 2020-02-01 00:00:00 | 2020-02-04 00:00:00 | 2020 | 33
NULL | -infinity | -infinity | -infinity | NULL

SELECT generate_series(DATE '2020-01-01', DATE 'infinity', INTERVAL 1 DAY)
----
error 22023 infinite

SELECT (DATE '2024-02-01' + INTERVAL '1 month - 1 day')::DATE, INTERVAL '+ 1 day + 2 hours' = INTERVAL '26 hours'
----
2024-02-29 | true
