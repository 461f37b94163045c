-- Each trade with the bid that was in force at its time: an as-of join.
--   weir run trades-quotes.sql in=TradesAndQuotes.csv.gz -o trades.csv

CREATE TABLE ticks (WATERMARK FOR datetime AS datetime - INTERVAL '0.001' SECOND) WITH ('path' = '${in}');

-- The file is in order of time, and its line 1 is the header.
CREATE VIEW numbered AS
SELECT 1 + ROW_NUMBER() OVER (ORDER BY datetime) AS line, datetime, `#RIC` AS ticker, Type, Price, `Bid Price` AS bid
FROM ticks;

CREATE VIEW trades AS SELECT * FROM numbered WHERE Type = 'Trade' AND Price IS NOT NULL;
CREATE VIEW quotes AS SELECT * FROM numbered WHERE Type = 'Quote' AND bid IS NOT NULL;

SELECT t.line, t.ticker, t.Price AS price, q.line AS quote_line, q.bid
FROM trades t ASOF LEFT JOIN quotes q ON t.ticker = q.ticker AND t.datetime >= q.datetime;
