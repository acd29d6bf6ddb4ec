SELECT day, clock, instant, nanos FROM kinds
----
1582-10-10 | 23:59:59.000001 | 2024-05-31 20:30:00-04:00 | 2024-01-01 00:00:00.123456789

SELECT nanos = '2024-01-01T00:00:00.123456789', nanos = TIMESTAMP '2024-01-01 00:00:00.123456', nanos < DATE '9999-12-31', day < '1582-10-10 00:00:01' FROM kinds
----
true | false | true | true

# The connection's zone is America/New_York.
SELECT CAST(instant AS DATE), hour(instant), instant = TIMESTAMP '2024-05-31 20:30:00', instant = TIMESTAMP WITH TIME ZONE '2024-06-01 02:30:00+02:00' FROM kinds
----
2024-05-31 | 20 | true | true

SELECT year(sold), extract(MONTH FROM sold), date_part('dow', sold), extract(hour FROM sold), extract(SECOND FROM sold), CAST(sold AS DATE) FROM sales WHERE id IN (1, 3)
----
2024 | 1 | 3 | 23 | 59.123456 | 2024-01-31
1969 | 12 | 3 | 23 | 59.500000 | 1969-12-31

SELECT date_trunc('month', sold), date_trunc('hour', sold), date_trunc('week', sold), date_trunc('millisecond', sold) FROM sales WHERE id = 1
----
2024-01-01 00:00:00 | 2024-01-31 23:00:00 | 2024-01-29 00:00:00 | 2024-01-31 23:59:59.123

SELECT id FROM sales WHERE CAST(sold AS DATE) = '2024-01-31' OR year(sold) < 1970 OR date_trunc('month', sold) = '2024-02-02'
----
1
3

SELECT sold + INTERVAL '1' MONTH, sold - INTERVAL '1 day 2 hours', sold::date + 1, sold - TIMESTAMP '2024-01-30 12:00:00', sold + INTERVAL 90 MINUTE FROM sales WHERE id = 1
----
2024-02-29 23:59:59.123456 | 2024-01-30 21:59:59.123456 | 2024-02-01 | P1DT11H59M59.123456S | 2024-02-01 01:29:59.123456

SELECT DATE '2024-03-01' - DATE '2024-02-01', INTERVAL '0.000001' SECOND, INTERVAL '-1 02:30' DAY TO MINUTE, INTERVAL '1 month' < INTERVAL '31 days', {d '2024-01-01'}
----
29 | PT0.000001S | P-1DT-2H-30M | true | 2024-01-01

SELECT count(*) FROM sales WHERE sold < now() AND sold < current_date
----
4

SELECT id FROM sales WHERE sold > '2024-02-30'
----
error 22018 2024-02-30

SELECT typeof(localtimestamp), localtimestamp = CAST(current_timestamp AS TIMESTAMP)
----
TIMESTAMP(6) | true

# Havana repeats the hour after midnight. The day starts at the first midnight, and each hour at its own.
SET TIME ZONE 'America/Havana'; SELECT date_trunc('day', t), date_trunc('hour', t), t >= DATE '2024-11-03', t >= t::date, date_trunc('day', t) = DATE '2024-11-03' FROM (VALUES (TIMESTAMPTZ '2024-11-03 04:30:00Z'), (TIMESTAMPTZ '2024-11-03 05:30:00Z')) v(t)
----
2024-11-03 00:00:00-04:00 | 2024-11-03 00:00:00-04:00 | true | true | true
2024-11-03 00:00:00-04:00 | 2024-11-03 00:00:00-05:00 | true | true | true

SET TIME ZONE 'UTC'; SELECT hour(time_bucket(INTERVAL 1 DAY, t, z)), hour(date_trunc('day', t, z)), hour(date_trunc('hour', t, z)), date_trunc('day', TIMESTAMPTZ 'infinity', z), date_trunc(NULL, t, z) FROM (VALUES (TIMESTAMPTZ '2024-11-03 04:30:00Z', 'America/Havana'), (TIMESTAMPTZ '2024-11-03 05:30:00Z', 'America/Havana')) v(t, z)
----
4 | 4 | 4 | infinity | NULL
4 | 4 | 5 | infinity | NULL

# The Chatham Islands skip from 02:45 to 03:45.
SET TIME ZONE 'Pacific/Chatham'; SELECT date_trunc('hour', t), date_trunc('hour', t, 'Pacific/Chatham') FROM (VALUES (TIMESTAMPTZ '2024-09-29 03:50:00')) v(t)
----
2024-09-29 03:45:00+13:45 | 2024-09-29 03:45:00+13:45

SELECT avg(t), avg(t) FILTER (WHERE false) FROM (VALUES (TIMESTAMP '9999-12-31 23:59:59.999997'), (TIMESTAMP '9999-12-31 23:59:59.999999'), (NULL)) v(t)
----
9999-12-31 23:59:59.999998 | NULL

SELECT avg(d) FROM (VALUES (DATE 'infinity'), (DATE '2020-01-01')) v(d)
----
error 22023 infinite averaged

SELECT avg(d) FILTER (WHERE isfinite(d)), max(avg(d) FILTER (WHERE isfinite(d))) OVER () FROM (VALUES (DATE 'infinity'), (DATE '2020-01-01')) v(d)
----
2020-01-01 00:00:00 | 2020-01-01 00:00:00
