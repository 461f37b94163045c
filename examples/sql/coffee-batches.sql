-- Each device's presses in batches of ten, and what is left of each hour: numbered rows, in groups.
--   weir run coffee-batches.sql in=elasticoffee-data.bulk -o batches.csv
-- SQL has no trigger that purges, so each batch is a group, which grows until it is full.

-- With, an object that has no time is a bad row too.
CREATE TABLE presses (
  `@timestamp` TIMESTAMP(3), entityID STRING, arrival AS PROCTIME(),
  WATERMARK FOR `@timestamp` AS `@timestamp` - INTERVAL '5:00.001' MINUTE TO SECOND
) WITH (
  'connector' = 'filesystem', 'path' = '${in}', 'format' = 'json',
  'json.fail-on-missing-field' = 'true', 'bad-rows' = 'skip'
);

-- The order of processing time is that of the file, whose presses are on lines 3, 5, 7 and so on.
CREATE VIEW numbered AS
SELECT *, 1 + 2 * ROW_NUMBER() OVER (ORDER BY arrival) AS line
FROM (
  SELECT entityID AS device, arrival, FLOOR(`@timestamp` TO HOUR) AS `start`, CURRENT_WATERMARK(`@timestamp`) AS mark
  FROM presses);

-- A press is late once the watermark has reached the last instant of its hour.
CREATE VIEW batched AS
SELECT *, (9 + ROW_NUMBER() OVER (PARTITION BY device, `start` ORDER BY arrival)) / 10 AS batch
FROM numbered
WHERE mark IS NULL OR mark < `start` + INTERVAL '59:59.999' MINUTE TO SECOND;

SELECT
  DATE_FORMAT(`start`, 'yyyy-MM-dd''T''HH:mm:ssX') AS window_start,
  DATE_FORMAT(`start` + INTERVAL '1' HOUR, 'yyyy-MM-dd''T''HH:mm:ssX') AS window_end,
  device, batch, IF(COUNT(*) = 10, 'count', 'cleanup') AS cause,
  COUNT(*) AS presses, MIN(line) AS first_line, MAX(line) AS last_line
FROM batched
GROUP BY `start`, device, batch;
