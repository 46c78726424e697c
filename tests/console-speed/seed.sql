-- Fills a database with :records records over the 90 days before :now, in SQL that PostgreSQL and SQLite both run.
--
-- An episode is one person sending one value or command in ten frames of the same hour. There are 20,000 people.
-- A quarter of the episodes share 40 commands, a tenth share 500 values, and the rest have a value of their own.

CREATE TEMPORARY TABLE episodes AS
WITH RECURSIVE numbers (n) AS (SELECT CAST(0 AS BIGINT) UNION ALL SELECT n + 1 FROM numbers WHERE n + 1 < :records / 10),
dice AS (
    SELECT n, :now - 3600000 - CAST(7776000000 AS BIGINT) * (:records / 10 - n) / (:records / 10) AS time_ms,
        (n * 48271 % 2147483647) * 48271 % 2147483647 AS a, (n * 69621 % 2147483647) * 16807 % 2147483647 AS b
    FROM numbers
)
SELECT n, time_ms, time_ms - time_ms % 3600000 AS hour_ms, 'hooks/claude' AS endpoint,
    'person' || (a % 20000) || '@example.com' AS person,
    CASE WHEN b % 7 < 5 THEN 'claude-code' WHEN b % 7 = 5 THEN 'claude-ai' ELSE 'cowork' END AS application,
    CASE WHEN b % 20 < 5 THEN 'hooks/commands' WHEN b % 20 < 15 THEN 'hooks/credentials' ELSE 'hooks/rule' || (b % 60) END AS rule,
    CASE WHEN a % 23 < 12 THEN 'shadow' WHEN a % 23 < 20 THEN 'enforced' WHEN a % 23 < 22 THEN 'released' ELSE 'excepted' END AS effect,
    CASE WHEN b % 20 < 5 THEN 'upload' ELSE 'secret/generic' END AS detector,
    CASE WHEN b % 20 < 5 THEN b / 20 % 40 WHEN b % 20 < 7 THEN 100 + b / 20 % 500 ELSE 1000 + n END AS finding,
    CASE WHEN b % 20 < 5 THEN 'Bash' ELSE 'Read' END AS tool,
    CASE WHEN b % 20 < 5 THEN 'host' || (b / 20 % 40) || '.test' ELSE '' END AS host,
    '~/project' || (a % 3000) || '/config/settings' || (b % 11) || '.yaml' AS file,
    (1 + a % 20000) * 2654435761 % 4294967311 AS person_hash,
    (1 + a % 3000 * 11 + b % 11) * 2654435761 % 4294967311 AS file_hash
FROM dice;

INSERT INTO hourly_matches
SELECT hour_ms, n, endpoint, person, application, rule, effect, '', 10, 10, time_ms, time_ms + 9, 'hg-' || (1000000000000009 + n * 10)
FROM episodes;

INSERT INTO hourly_findings
SELECT finding * 2654435761 % 4294967311, person_hash, file_hash, hour_ms, n, endpoint, person, application, rule, effect, detector,
    CASE WHEN detector = 'upload' THEN 'curl' ELSE 'fp_0123456789abcdef' || (1000000000000000 + finding) END, tool, host, file,
    CASE effect WHEN 'released' THEN 'it is only a test fixture' WHEN 'excepted' THEN 'PolicyException/test-key' ELSE '' END,
    10, 10, time_ms, time_ms + 9, 'hg-' || (1000000000000009 + n * 10)
FROM episodes;

INSERT INTO records
WITH RECURSIVE turns (turn) AS (SELECT 0 UNION ALL SELECT turn + 1 FROM turns WHERE turn < 9)
SELECT 'hg-' || (1000000000000000 + n * 10 + turn), endpoint, time_ms + turn, person,
    '{"kind":"hookgate.verdict","version":1,"time":"2027-01-04T09:31:00.000Z","request_id":"request-'
    || (n * 10 + turn) || '","reference_id":"hg-' || (1000000000000000 + n * 10 + turn) || '","verdict":"deny","shadow_verdict":"deny","email":"' || person
    || '","endpoint":"hooks/claude","worker":"claude-0","authentication":"signature","policy_digest":"sha256:5eed",'
    || '"body_bytes":2048,"messages":3,"uninspected_attachments":0,"duration_us":180,"matches":[{"rule":"hooks/credentials",'
    || '"generation":3,"effect":"enforced","findings":[{"detector":"secret/generic","message":2,"block":0,"place":"tool_result",'
    || '"fingerprint":"fp_0cc175b9c0f1b6a831c399e269772661","entry":0}]}]}'
FROM episodes CROSS JOIN turns;

-- A new exception every hour and new rules every day, each noted by ten workers.
INSERT INTO policies
SELECT DISTINCT endpoint, 'state' || hour_ms, 'rules' || (hour_ms / 86400000), '{"rules":[{"name":"hooks/credentials","spec":{}}]}'
FROM episodes;

INSERT INTO policy_runs
WITH RECURSIVE workers (worker) AS (SELECT 0 UNION ALL SELECT worker + 1 FROM workers WHERE worker < 9)
SELECT endpoint, hour_ms + worker, 'worker' || worker, 'state' || hour_ms, hour_ms + 3600000
FROM (SELECT DISTINCT endpoint, hour_ms FROM episodes) AS hours CROSS JOIN workers;

INSERT INTO frame_counts SELECT endpoint, from_ms - from_ms % 3600000, 'claude-code', writer, 10000 FROM policy_runs;
