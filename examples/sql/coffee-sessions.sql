-- Bursts of orders for each beverage: session windows, over JSON Lines among other lines.
--   weir run coffee-sessions.sql in=elasticoffee-data.bulk -o sessions.csv

-- With, an object that has no time is a bad row too.
CREATE TABLE presses (
  `@timestamp` TIMESTAMP(3), beverage STRING,
  WATERMARK FOR `@timestamp` AS `@timestamp` - INTERVAL '5:00.001' MINUTE TO SECOND
) WITH (
  'connector' = 'filesystem', 'path' = '${in}', 'format' = 'json',
  'json.fail-on-missing-field' = 'true', 'bad-rows' = 'skip'
);

SELECT
  DATE_FORMAT(window_start, 'yyyy-MM-dd''T''HH:mm:ssX') AS window_start,
  DATE_FORMAT(window_end, 'yyyy-MM-dd''T''HH:mm:ssX') AS window_end,
  beverage, COUNT(*) AS presses
FROM SESSION(TABLE presses PARTITION BY beverage, DESCRIPTOR(`@timestamp`), INTERVAL '2' MINUTE)
GROUP BY window_start, window_end, beverage;
