-- The volume-weighted price of each ticker's last four trades: a frame of rows.
--   weir run trades-vwap4.sql in=TradesAndQuotes.csv.gz -o vwap.csv

-- The order of processing time is that of the file.
CREATE TABLE ticks (arrival AS PROCTIME()) WITH ('path' = '${in}');

-- Line 1 is the header.
CREATE VIEW numbered AS SELECT *, 1 + ROW_NUMBER() OVER (ORDER BY arrival) AS line FROM ticks;

SELECT
  line, `#RIC` AS ticker, SUM(Volume) OVER last_four AS volume,
  SUM(Price * Volume) OVER last_four / SUM(Volume) OVER last_four AS vwap
FROM numbered
WHERE Type = 'Trade' AND Price IS NOT NULL
WINDOW last_four AS (PARTITION BY `#RIC` ORDER BY arrival ROWS 3 PRECEDING)
QUALIFY COUNT(*) OVER last_four = 4;
