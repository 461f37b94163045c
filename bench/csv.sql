-- The workload of csv.cc. Its lag of 1.024 s is a millisecond more here, since a window of SQL's
-- closes at its last instant.
CREATE TABLE trades (
  ts TIMESTAMP(3), symbol STRING, price DOUBLE, volume BIGINT,
  WATERMARK FOR ts AS ts - INTERVAL '1.025' SECOND
) WITH ('connector' = 'filesystem', 'path' = '${in}', 'format' = 'csv');

CREATE TABLE bars (`start` STRING, symbol STRING, trades BIGINT, low DOUBLE, high DOUBLE, volume BIGINT)
WITH ('connector' = 'filesystem', 'path' = '${out}', 'format' = 'csv');

INSERT INTO bars
SELECT DATE_FORMAT(window_start, 'yyyy-MM-dd''T''HH:mm:ssX'), symbol, COUNT(*), MIN(price), MAX(price), SUM(volume)
FROM TUMBLE(TABLE trades, DESCRIPTOR(ts), INTERVAL '1' MINUTE)
GROUP BY window_start, window_end, symbol;
