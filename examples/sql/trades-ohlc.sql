-- One-minute price bars for each ticker: tumbling windows, and several aggregates at once.
--   weir run trades-ohlc.sql in=TradesAndQuotes.csv.gz -o bars.csv

-- The columns are found in the file, whose date and time of day together are `datetime`.
CREATE TABLE ticks (WATERMARK FOR datetime AS datetime - INTERVAL '0.001' SECOND) WITH ('path' = '${in}');

SELECT
  DATE_FORMAT(window_start, 'yyyy-MM-dd''T''HH:mm:ssX') AS window_start,
  DATE_FORMAT(window_end, 'yyyy-MM-dd''T''HH:mm:ssX') AS window_end,
  `#RIC` AS ticker,
  FIRST_VALUE(Price) AS `open`, MAX(Price) AS high, MIN(Price) AS low, LAST_VALUE(Price) AS `close`,
  SUM(Volume) AS volume, COUNT(*) AS trades, SUM(Price * Volume) / SUM(Volume) AS vwap
FROM TUMBLE(TABLE ticks, DESCRIPTOR(datetime), INTERVAL '1' MINUTE)
WHERE Type = 'Trade' AND Price IS NOT NULL
GROUP BY window_start, window_end, `#RIC`;
