# The start and the occurrence count characters and matches, as in PostgreSQL.
SELECT regexp_count('éa😀aba', 'a', 3), regexp_count('aaa', '^a', 2), regexp_count('aA', 'a', 1, 'i'), regexp_count('aA', 'a', 'i'), regexp_count('a', 'a', 5)
----
2 | 0 | 2 | 2 | 0

SELECT regexp_instr('😀a1b2', '([a-z])(\d)', 1, 2), regexp_instr('😀a1b2', '([a-z])(\d)', 1, 2, 1), regexp_instr('éa1b2', '([a-z])(\d)', 3, 1, 0, '', 2), regexp_instr('ab', '(x)?b', 1, 1, 0, '', 1), regexp_instr('ab', 'x')
----
4 | 6 | 5 | 0 | 0

SELECT regexp_substr('a1B2', '([a-z])(\d)', 1, 2, 'i', 1), regexp_substr('a1', '\d', 1, 2), regexp_substr('a1', '\d', 1, 1, '', 1), regexp_substr('a1', '(\d)', 1, 1, '', 2)
----
B | NULL | 1 | NULL

SELECT regexp_replace('aaaa', 'a', 'X', 2), regexp_replace('aaaa', 'a', 'X', 2, 2), regexp_replace('aAaA', 'a', 'X', 2, 0, 'i'), regexp_replace('aaaa', 'a', 'X', 3, 'g'), regexp_replace('aa', 'a', 'X', 1, 3)
----
aXaa | aaXa | aXXX | aaXX | aa

SELECT regexp_instr('a', 'a', 0)
----
error 22023 start 0
