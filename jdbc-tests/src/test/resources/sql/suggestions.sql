# A swap of two letters is one typing error.
SELECT cuont(*) FROM sales
----
error 42883 cuont "count"

SELECT pirce FROM sales
----
error 42703 pirce "price"

SELECT * FROM slaes
----
error 42P01 slaes "sales"
