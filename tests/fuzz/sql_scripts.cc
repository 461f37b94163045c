#include "fuzz/sql_scripts.h"

#include <cstdlib>
#include <fstream>
#include <stdexcept>

#include "sql/functions/json/json_tree.h"

namespace weir::test {

std::vector<SqlScript> recordedScripts() {
  const char* const source = std::getenv("WEIR_SOURCE");
  const std::string path =
      std::string(source != nullptr ? source : ".") + "/tests/conformance/cases/flink-sql.jsonl";
  std::ifstream lines(path);
  if (!lines) throw std::runtime_error("cannot read " + path);
  std::vector<SqlScript> scripts;
  for (std::string line; std::getline(lines, line);) {
    const sql::JsonNode* const all = sql::parseJsonTree(line);
    SqlScript& script = scripts.emplace_back();
    for (const auto* member = all->first(); member != all->after(); member = member->after()) {
      if (member->key == "sql") script.text = member->text;
      if (member->key != "files") continue;
      for (const auto* file = member->first(); file != member->after(); file = file->after())
        script.files.emplace(file->key, file->text);
    }
  }
  return scripts;
}

std::vector<SqlScript> ownScripts() {
  const std::string table = R"(
CREATE TABLE t (k INT, n DECIMAL(6, 2), s STRING, ts TIMESTAMP(3), p AS PROCTIME(),
  WATERMARK FOR ts AS ts - INTERVAL '2' SECOND)
WITH ('connector' = 'filesystem', 'path' = 't.csv', 'format' = 'csv', 'csv.null-literal' = '');
)";
  const std::string rows =
      "1,1.50,a,2024-02-29 00:00:01\n2,,b,2024-02-29 00:00:02\n1,-3.25,,2024-02-29 00:00:02\n"
      ",7.00,ab,2024-02-29 00:00:09\n2,0.00,a,2024-02-29 00:00:04\n1,1.50,a,2024-02-29 00:01:00\n";
  std::vector<SqlScript> scripts;
  for (
      const char* text : {
          R"(SELECT s, AVG(n), STDDEV_POP(k) FROM 'named.csv' GROUP BY ALL ORDER BY 2 DESC NULLS LAST
   LIMIT 3 OFFSET 1)",
          R"(SELECT a.k, b.n FROM t a ASOF LEFT JOIN t b ON a.k = b.k AND a.ts > b.ts)",
          R"(SELECT * FROM t a FULL JOIN (SELECT k, s FROM t) b USING (k) NATURAL JOIN (VALUES (1)) v(z))",
          R"(SELECT window_start, k, SUM(n) FROM HOP(TABLE t, DESCRIPTOR(ts), INTERVAL '2' SECOND,
   INTERVAL '6' SECOND) GROUP BY window_start, window_end, k
   EMIT EVERY 2 ROWS ALLOW LATENESS INTERVAL '5' SECOND)",
          R"(SELECT k, GROUPING(k, s), COUNT(DISTINCT n) FILTER (WHERE n > 0), LISTAGG(s, ',') FROM t
   GROUP BY CUBE (k, s) HAVING MAX(n) > (SELECT MIN(n) FROM t))",
          R"(SELECT k, LEAD(s, 2, 'z') OVER w, NTILE(3) OVER w, CUME_DIST() OVER w, SUM(n) OVER (ORDER BY k
   RANGE BETWEEN 1 PRECEDING AND 2 FOLLOWING), MIN(s) OVER (w ROWS BETWEEN 1 FOLLOWING AND
   3 FOLLOWING) FROM t WINDOW w AS (PARTITION BY k ORDER BY n DESC) QUALIFY RANK() OVER w < 3)",
          R"(SELECT k, (SELECT MAX(n) FROM t b WHERE b.k < a.k), k NOT IN (SELECT k FROM t b WHERE b.s = a.s)
   FROM t a WHERE n > ALL (SELECT n FROM t b WHERE b.ts < a.ts) OR EXISTS (SELECT 1 FROM t))",
          R"(SELECT * FROM t a LEFT JOIN LATERAL (SELECT n, a.k + 1 AS m FROM t WHERE k = a.k ORDER BY n
   LIMIT 2) b ON TRUE CROSS JOIN UNNEST(ARRAY[ROW(1, a.s), ROW(2, 'x')]) WITH ORDINALITY u(x, y, z))",
          R"(WITH c AS (SELECT k, s FROM t), d(x, y) AS (TABLE c EXCEPT ALL VALUES (1, 'a'))
   SELECT * FROM c INTERSECT SELECT * FROM d UNION SELECT NULL, NULL ORDER BY 1 FETCH FIRST ROW ONLY)",
          R"(CREATE TABLE u (k INT NOT NULL, m MAP<STRING, ARRAY<INT>>, r ROW<a DATE, b BYTES>)
   PARTITIONED BY (k) WITH ('connector' = 'filesystem', 'path' = 'u', 'format' = 'json');
   INSERT INTO u (k, m) SELECT 1, MAP['a', ARRAY[k]] FROM t; SELECT m['a'][1], r.* FROM u)",
          R"(CREATE TABLE h (k INT, c BIGINT, PRIMARY KEY (k) NOT ENFORCED) WITH ('connector' = 'blackhole');
   EXECUTE STATEMENT SET BEGIN INSERT INTO h SELECT 1, COUNT(*) FROM t GROUP BY s;
   INSERT INTO h VALUES (1, 2); END)",
          R"(CREATE TABLE c WITH ('connector' = 'filesystem', 'path' = 'c', 'format' = 'csv')
   AS SELECT k, s FROM t; CREATE TABLE l (x AS k + 1) LIKE t (EXCLUDING WATERMARKS);
   SELECT x FROM l /*+ OPTIONS('csv.ignore-parse-errors' = 'true') */)",
          R"(CREATE DATABASE d; CREATE VIEW d.v (a) AS SELECT k FROM t; USE d; SHOW VIEWS LIKE 'v%';
   DESCRIBE v; SHOW CREATE VIEW v; EXPLAIN SELECT DISTINCT a FROM v; DROP VIEW IF EXISTS v)",
          R"(SET 'table.exec.state.ttl' = '1 h'; SET; SHOW COLUMNS FROM t; SHOW FUNCTIONS;
   SELECT /*+ STATE_TTL('a' = '1 d') */ a.k, COUNT(*) FROM t a JOIN t b ON a.s = b.s GROUP BY a.k;
   RESET)",
          R"(SELECT k, COUNT(*) OVER (PARTITION BY k ORDER BY p ROWS 2 PRECEDING) FROM t;
   SELECT k, COUNT(*) FROM t GROUP BY k, TUMBLE(p, INTERVAL '1' SECOND))"})
    scripts.push_back({table + text, {{"t.csv", rows}, {"named.csv", "k,n,s,ts\n" + rows}}});
  return scripts;
}

}  // namespace weir::test
