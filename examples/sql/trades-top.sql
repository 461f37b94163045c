-- The five most traded tickers of each minute, with their median price: a top-N for each window.
--   weir run trades-top.sql in=TradesAndQuotes.csv.gz -o top.csv

CREATE TABLE ticks (WATERMARK FOR datetime AS datetime - INTERVAL '0.001' SECOND) WITH ('path' = '${in}');

CREATE VIEW totals AS
SELECT window_start, window_end, `#RIC` AS ticker, SUM(Volume) AS volume, MEDIAN(Price) AS median_price
FROM TUMBLE(TABLE ticks, DESCRIPTOR(datetime), INTERVAL '1' MINUTE)
WHERE Type = 'Trade' AND Price IS NOT NULL
GROUP BY window_start, window_end, `#RIC`;

SELECT
  DATE_FORMAT(window_start, 'yyyy-MM-dd''T''HH:mm:ssX') AS window_start,
  ROW_NUMBER() OVER (PARTITION BY window_start, window_end ORDER BY volume DESC, ticker) AS `rank`,
  ticker, volume, median_price
FROM totals
QUALIFY `rank` <= 5;
