-- When a button has been left alone for 15 minutes, how often it was pressed: the ends of sessions.
--   weir run coffee-silences.sql in=elasticoffee-data.bulk -o silences.csv

-- With, an object that has no time is a bad row too.
CREATE TABLE presses (
  `@timestamp` TIMESTAMP(3), entityID STRING,
  WATERMARK FOR `@timestamp` AS `@timestamp` - INTERVAL '1' DAY
) WITH (
  'connector' = 'filesystem', 'path' = '${in}', 'format' = 'json',
  'json.fail-on-missing-field' = 'true', 'bad-rows' = 'skip'
);

SELECT DATE_FORMAT(window_end, 'yyyy-MM-dd''T''HH:mm:ssX') AS `time`, entityID AS device, COUNT(*) AS presses
FROM SESSION(TABLE presses PARTITION BY entityID, DESCRIPTOR(`@timestamp`), INTERVAL '15' MINUTE)
GROUP BY window_start, window_end, entityID;
