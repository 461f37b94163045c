-- The jobs of main.cc for DuckDB, a line each. L, R and T are the files, and SPAN is in microseconds.
-- A bare inequality would make its interval join quadratic, so that one joins by buckets of time.
IntervalJoin: SELECT l.amount + coalesce(r.amount, 0) FROM L l LEFT JOIN (SELECT *, unnest([epoch_us(ts) // SPAN - 1, epoch_us(ts) // SPAN]) AS bucket FROM R) r ON l.id = r.id AND epoch_us(l.ts) // SPAN = r.bucket AND r.ts >= l.ts AND r.ts <= l.ts + to_microseconds(SPAN)
WindowJoin: SELECT l.amount + coalesce(r.amount, 0) FROM L l LEFT JOIN R r ON l.id = r.id AND epoch_us(l.ts) // SPAN = epoch_us(r.ts) // SPAN
AsOfJoin: SELECT l.amount + coalesce(r.amount, 0) FROM L l ASOF LEFT JOIN R r ON l.id = r.id AND l.ts >= r.ts
LookupJoin: SELECT l.amount + coalesce(t.amount, 0) FROM L l LEFT JOIN T t USING (id)
TableJoin: SELECT l.amount + coalesce(r.amount, 0) FROM (SELECT id, arg_max(amount, ts) AS amount FROM L GROUP BY id) l LEFT JOIN (SELECT id, arg_max(amount, ts) AS amount FROM R GROUP BY id) r USING (id)
GroupBy: SELECT sum(amount) + max(amount) FROM L GROUP BY id
Regroup: SELECT max(total) FROM (SELECT sum(amount) + max(amount) AS total FROM L GROUP BY id) GROUP BY total % 10
TopN: SELECT amount FROM L QUALIFY row_number() OVER (PARTITION BY id ORDER BY amount DESC) <= 3
WindowTopN: SELECT place * amount FROM (SELECT amount, row_number() OVER (PARTITION BY id, epoch_us(ts) // (10 * SPAN) ORDER BY amount DESC) AS place FROM L) WHERE place <= 3
FirstRow: SELECT first(amount) FROM L GROUP BY id
LastRow: SELECT arg_max(amount, ts) FROM L GROUP BY id
OverRows: SELECT sum(amount) OVER w + max(amount) OVER w FROM L WINDOW w AS (PARTITION BY id ORDER BY ts ROWS 9 PRECEDING)
OverInterval: SELECT sum(amount) OVER w + max(amount) OVER w FROM L WINDOW w AS (PARTITION BY id ORDER BY ts RANGE to_microseconds(10 * SPAN) PRECEDING)
TimeSort: SELECT row_number() OVER (ORDER BY ts) % 1000 * amount FROM L
Match: SELECT amount FROM L WINDOW w AS (PARTITION BY id ORDER BY ts) QUALIFY lag(amount) OVER w < lag(amount, 2) OVER w AND amount > lag(amount) OVER w
