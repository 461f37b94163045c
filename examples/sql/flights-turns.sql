-- Each US Airways flight, and those of its aircraft 1 to 8 hours later: a join on a range of time.
--   weir run flights-turns.sql in=flights-2013-03.csv.gz -o turns.csv
-- Numbering the lines costs `scheduled` its watermark. Without `line`, this is an interval join,
-- which keeps only a few hours of flights.

CREATE TABLE flights (
  arrival AS PROCTIME(),
  scheduled AS TIMESTAMPADD(MINUTE, `minute`, time_hour),
  WATERMARK FOR scheduled AS scheduled - INTERVAL '1' DAY
) WITH ('path' = '${in}');

-- The order of processing time is that of the file, whose line 1 is the header.
CREATE VIEW us AS
SELECT line, NULLIF(tailnum, 'NA') AS tailnum, scheduled
FROM (SELECT *, 1 + ROW_NUMBER() OVER (ORDER BY arrival) AS line FROM flights)
WHERE carrier = 'US';

SELECT this.line, this.tailnum, later.line AS next_line
FROM us this LEFT JOIN us later
  ON later.tailnum = this.tailnum
  AND later.scheduled BETWEEN this.scheduled + INTERVAL '1' HOUR AND this.scheduled + INTERVAL '8' HOUR;
