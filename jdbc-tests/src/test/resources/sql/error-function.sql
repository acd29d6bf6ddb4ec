SELECT sum(CASE WHEN id > 0 THEN id ELSE error('negative id') END), min(coalesce(id, error('no id'))) FROM sales
----
15 | 1

SELECT CASE WHEN id < 3 THEN id ELSE error('unexpected id ' || id) END FROM sales
----
error 22023 unexpected 3

SELECT coalesce(nullif(id, 2), error('missing')) FROM sales
----
error 22023 missing

SELECT CASE WHEN count(*) > 0 THEN error('rows remain') END FROM sales
----
error 22023 remain

SELECT id FROM sales WHERE CASE WHEN id = 4 THEN error('four') END
----
error 22023 four

SELECT error('stop')
----
error 22023 stop

SELECT error('stop') + 1 FROM sales
----
error 22023 stop

SELECT id = error('stop') FROM sales
----
error 22023 stop

SELECT -CASE WHEN id = 2 THEN error('stop') END FROM sales
----
error 22023 stop

SELECT list_sort(error('stop')) FROM sales
----
error 22023 stop

SELECT upper(coalesce(error('stop'), NULL)) FROM sales
----
error 22023 stop

SELECT failure * 2 FROM (SELECT error('stop') AS failure FROM sales)
----
error 22023 stop

SELECT sum(if(id > 0, id, error('stop') + 1)), max(error(NULL) + 1) FROM sales
----
15 | NULL
