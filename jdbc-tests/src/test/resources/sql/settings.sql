SHOW TIME ZONE
----
America/New_York

SET TIME ZONE 'europe/berlin'; SELECT TIMESTAMPTZ '2024-06-01 00:00:00Z', current_setting('TimeZone')
----
2024-06-01 02:00:00+02:00 | Europe/Berlin

SET SESSION timezone TO utc; SHOW timezone
----
UTC

SET TIME ZONE -7; SHOW timezone
----
-07:00

SET TIME ZONE 5.5; SHOW timezone
----
+05:30

SET TIME ZONE INTERVAL '2' HOUR; SHOW timezone
----
+02:00

SET TimeZone = 'UTC'; SET TIME ZONE LOCAL; SHOW timezone
----
America/New_York

SET TimeZone = 'UTC'; SET threads = 1; RESET TIME ZONE; SELECT current_setting('timezone'), current_setting('threads') + 1
----
America/New_York | 2

SET TimeZone = 'UTC'; SET application_name = 'etl'; RESET ALL; SELECT current_setting('timezone'), current_setting('application_name') = ''
----
America/New_York | true

BEGIN; SET LOCAL TimeZone = 'UTC'; SET VARIABLE inside = current_setting('timezone'); COMMIT; SELECT getvariable('inside'), current_setting('timezone')
----
UTC | America/New_York

SET TIME ZONE 'Mars/Olympus'; SELECT 1
----
error 22023 Mars/Olympus

SET GLOBAL memoryLimit = '0.5GB'; SHOW memory_limit
----
512MB

SET threads TO 0; SELECT 1
----
error 22023 threads

SET threads = NULL; SELECT 1
----
error 22023 NULL

SET writable = true; SELECT 1
----
error 42501 writable URL

SET allowed_locations = '/'; SELECT 1
----
error 42501 allowedLocations

SET temp_directory = 'elsewhere'; SELECT 1
----
error 42501 spillDirectory

SET s3_region = 'eu-west-1'; SELECT 1
----
error 42501 region

SET thraeds = 1; SELECT 1
----
error 42704 thraeds "threads"

SET client_encoding = 'utf-8'; SET DateStyle TO ISO, MDY; SET standard_conforming_strings = on; SET client_min_messages = WARNING; SHOW client_min_messages
----
WARNING

SET DateStyle = 'German'; SELECT 1
----
error 42000 datestyle ISO

SET integer_division = false; SELECT 1
----
error 42000 integer_division

SELECT current_setting('app.user', true), setting FROM information_schema.settings WHERE name = 'writable'
----
NULL | false

SHOW TRANSACTION ISOLATION LEVEL
----
read committed

SELECT current_schema, current_schema(), current_schemas(true), current_catalog, count(*) FROM information_schema.tables WHERE table_catalog = current_database() AND table_name = 'sales'
----
main | main | ["main"] | parquet | 1

SET search_path TO "$user", public, later; SHOW search_path
----
main, later

USE absent; SELECT 1
----
error 42704 schema absent

SET VARIABLE n = (SELECT count(*) FROM sales); SET VARIABLE N = getvariable('n') + 1; SELECT getvariable('n'), getvariable('other')
----
6 | NULL

SET VARIABLE v = {'d': DATE '2024-01-02', 'l': [1.50, 2]}; SELECT getvariable('v').d + 1, getvariable('v').l[1]
----
2024-01-03 | 1.50

SET VARIABLE a = CASE WHEN true THEN 'x' END; SET VARIABLE b TO NULL::DATE; SET VARIABLE c = 1; RESET VARIABLE c; SHOW VARIABLES
----
a | x | VARCHAR
b | NULL | DATE

SET VARIABLE r = random(); SELECT count(DISTINCT getvariable('r')) FROM range(10)
----
1

SET VARIABLE v = unnest([1, 2]); SELECT 1
----
error 21000 one

SET VARIABLE v = count(*) FROM sales; SELECT 1
----
error 42601 subquery

SELECT getvariable(CAST(range AS VARCHAR)) FROM range(2)
----
error 42804 constant

SELECT ';' AS "a;b" /* ; */, $x$;$x$, E'\';' -- ;
----
; | ; | ';

; SELECT 1;; -- the end
----
1

SELECT 1;
SELECT absent
----
error 42703 Statement 2, line absent

SELECT 1 / range FROM range(2); SELECT 1
----
error 22012 Statement 1

\d sales
----
error 42601 psql DESCRIBE

SELECT 'abc
----
error 42601 column 8: closing quote

SELECT 1 /* abc
----
error 42601 column 10: comment

SELECT 1 § 2
----
error 42601 column 10: U+00A7

SELECT * FROM sales WHERE 1 > :p
----
error 42000 column 31: Named :p

CREATE UNIQUE INDEX i ON sales (id)
----
error 42000 CREATE INDEX supported

ATTACH 'other.db'
----
error 42000 ATTACH allowedLocations

ROLLBACK TO SAVEPOINT s
----
error 42000 Savepoints
