-- Each airport's day in local time: calendar windows, and missing values.
--   weir run flights-daily.sql in=flights-2013-03.csv.gz -o days.csv

SET 'table.local-time-zone' = 'America/New_York';

-- Days start on the hour, so the scheduled hour is as good as the scheduled minute.
CREATE TABLE flights (WATERMARK FOR time_hour AS time_hour - INTERVAL '1' DAY) WITH ('path' = '${in}');

-- A window's bounds are local times. Aggregates leave out NULL, which a cancelled flight has for its
-- time and delay.
SELECT
  DATE_FORMAT(CONVERT_TZ(CAST(window_start AS STRING), 'America/New_York', 'UTC'), 'yyyy-MM-dd''T''HH:mm:ss''Z''') AS window_start,
  DATE_FORMAT(CONVERT_TZ(CAST(window_end AS STRING), 'America/New_York', 'UTC'), 'yyyy-MM-dd''T''HH:mm:ss''Z''') AS window_end,
  origin, COUNT(*) AS flights, COUNT(*) - COUNT(dep_time) AS cancelled, AVG(dep_delay) AS avg_delay
FROM TUMBLE(TABLE flights, DESCRIPTOR(time_hour), INTERVAL '1' DAY)
GROUP BY window_start, window_end, origin;
