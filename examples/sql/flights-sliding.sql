-- Delays over the last three hours, every hour: sliding windows over rows that are out of order.
--   weir run flights-sliding.sql in=flights-2013-03.csv.gz -o delays.csv

-- A flight that left after midnight comes first in its day, and would make the rest late. WHERE does
-- not keep a row from moving the watermark, but a NULL does.
CREATE TABLE flights (
  scheduled AS TIMESTAMPADD(MINUTE, `minute`, time_hour),
  left_that_day AS dep_time >= sched_dep_time OR dep_delay <= 0,
  WATERMARK FOR scheduled AS CASE WHEN left_that_day THEN scheduled - INTERVAL '30:00.001' MINUTE TO SECOND END
) WITH ('path' = '${in}');

SELECT
  DATE_FORMAT(window_start, 'yyyy-MM-dd''T''HH:mm:ssX') AS window_start,
  DATE_FORMAT(window_end, 'yyyy-MM-dd''T''HH:mm:ssX') AS window_end,
  origin, COUNT(*) AS flights, AVG(dep_delay) AS avg_delay, MAX(dep_delay) AS max_delay
FROM HOP(TABLE flights, DESCRIPTOR(scheduled), INTERVAL '1' HOUR, INTERVAL '3' HOUR)
WHERE left_that_day
GROUP BY window_start, window_end, origin;
