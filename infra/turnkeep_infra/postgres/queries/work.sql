-- Leases and retries run on Postgres's clock, which every worker shares.

-- name: due
-- Consolidation keeps the order of acceptance: it waits for an earlier turn that is still on its first
-- attempt at either stage, but not for one that has failed.
SELECT w.turn_id, w.ticket, w.error, (SELECT name FROM turns WHERE id = w.turn_id) AS name,
    (SELECT octet_length(content) FROM turns WHERE id = w.turn_id) AS size,
    -- An attempt cut short by a restart of Postgres was not the turn's fault.
    w.attempts - (w.error IS NULL AND w.attempts > 0 AND w.attempted_at < pg_postmaster_start_time())::int AS attempts
FROM turn_work w
WHERE w.user_id = %(user)s AND w.stage = %(stage)s AND w.next_attempt_at <= now()
  AND (%(stage)s = 'accepted' OR w.ticket < coalesce(least(
      (SELECT min(ticket) FROM turn_work
       WHERE user_id = %(user)s AND stage = 'accepted' AND error IS NULL AND attempts <= 1),
      (SELECT min(ticket) FROM turn_work
       WHERE user_id = %(user)s AND stage = 'extracted' AND error IS NULL AND attempts = 1
         AND next_attempt_at > now())
  ), w.ticket + 1))
ORDER BY w.ticket
LIMIT %(limit)s
FOR UPDATE OF w SKIP LOCKED;

-- name: lease
UPDATE turn_work
SET attempts = %(attempt)s, attempted_at = now(), error = NULL,
    next_attempt_at = now() + make_interval(secs => %(seconds)s)
WHERE turn_id = ANY(%(turns)s) AND ticket = ANY(%(tickets)s) AND stage = %(stage)s;

-- name: release
UPDATE turn_work
SET attempts = %(attempt)s, error = %(error)s, next_attempt_at = now() + make_interval(secs => %(seconds)s)
WHERE turn_id = ANY(%(turns)s) AND ticket = ANY(%(tickets)s) AND stage = %(stage)s;

-- name: has_restarted
-- Whether Postgres has started anew since these turns were taken.
SELECT bool_or(attempted_at < pg_postmaster_start_time()) IS TRUE FROM turn_work WHERE turn_id = ANY(%(turns)s);

-- name: give_up
UPDATE turn_work SET stage = 'failed', error = %(error)s, extraction = NULL
WHERE turn_id = ANY(%(turns)s) AND ticket = ANY(%(tickets)s) AND stage = %(stage)s
RETURNING turn_id;

-- name: save_extractions
WITH done AS (
    SELECT w.turn_id, r.extraction
    FROM jsonb_to_recordset(%(rows)s) AS r(turn_id uuid, ticket bigint, extraction jsonb)
    JOIN turn_work w ON w.turn_id = r.turn_id AND w.ticket = r.ticket AND w.stage = 'accepted'
    ORDER BY w.turn_id FOR UPDATE OF w
)
UPDATE turn_work w
SET stage = 'extracted', extraction = done.extraction, attempts = 0, error = NULL, next_attempt_at = now()
FROM done WHERE w.turn_id = done.turn_id;

-- name: finish
DELETE FROM turn_work
WHERE turn_id = ANY(%(turns)s) AND ticket = ANY(%(tickets)s) AND stage = 'extracted'
RETURNING turn_id, ticket, extraction;

-- name: requeue
-- The new ticket voids whatever a worker is computing for the turn right now.
WITH retried AS (DELETE FROM dead_letters WHERE turn_id = ANY(%(ids)s) AND stage <> 'intake')
INSERT INTO turn_work (turn_id, user_id)
SELECT id, user_id FROM turns WHERE id = ANY(%(ids)s) AND NOT blanked ORDER BY number
ON CONFLICT (turn_id) DO UPDATE
SET ticket = excluded.ticket, stage = 'accepted', attempts = 0, error = NULL, extraction = NULL,
    next_attempt_at = now(), queued_at = now();

-- name: stranded
SELECT DISTINCT user_id, CASE stage WHEN 'accepted' THEN 'extract' ELSE 'consolidate' END AS stage
FROM turn_work WHERE stage <> 'failed' AND next_attempt_at <= now()
UNION SELECT user_id, 'consolidate' FROM documents WHERE status = 'processing'
UNION SELECT id, 'extract' FROM users WHERE needs_vectors
UNION SELECT user_id, 'summarize' FROM summary_work
UNION SELECT user_id, 'summarize' FROM judgements WHERE verdict IS NULL
UNION ALL SELECT DISTINCT user_id, 'project' FROM outbox;

-- name: is_gathering
-- Fewer than `enough` turns wait to be consolidated, and more are on their way.
SELECT EXISTS (SELECT FROM turn_work WHERE user_id = %(user)s AND stage = 'accepted' AND error IS NULL)
   AND NOT EXISTS (SELECT FROM turn_work WHERE user_id = %(user)s AND stage = 'extracted' OFFSET %(enough)s - 1);

-- name: has_turns
SELECT EXISTS (
    SELECT FROM turn_work WHERE user_id = %(user)s AND stage = ANY(%(stages)s) AND error IS NULL
);

-- name: state_of_turns
-- Whether these turns are through, with the judge's verdicts and the summaries that they changed.
SELECT NOT EXISTS (SELECT FROM turn_work WHERE turn_id = ANY(%(ids)s) AND stage <> 'failed')
   AND NOT EXISTS (SELECT FROM judgements WHERE user_id = %(user)s AND verdict IS NULL)
   AND NOT EXISTS (SELECT FROM summary_work WHERE user_id = %(user)s) AS done,
   EXISTS (SELECT FROM turn_work WHERE turn_id = ANY(%(ids)s) AND stage = 'failed') AS failed;

-- name: backlog
SELECT
    turns.count + pairs.count + summaries.count
        + (SELECT count(*) FROM documents WHERE status = 'processing' AND (%(user)s::uuid IS NULL OR user_id = %(user)s))
        + (SELECT count(*) FROM users WHERE needs_vectors AND (%(user)s::uuid IS NULL OR id = %(user)s)) AS pending,
    graph.count AS graph_pending,
    (SELECT count(*) FROM dead_letters WHERE %(user)s::uuid IS NULL OR user_id = %(user)s) AS failed,
    coalesce(extract(epoch FROM now() - least(turns.since, pairs.since, summaries.since)), 0)::float AS oldest_pending_seconds,
    coalesce(extract(epoch FROM now() - graph.since), 0)::float AS graph_lag_seconds
FROM
    (SELECT count(*), min(queued_at) AS since FROM turn_work
     WHERE stage <> 'failed' AND (%(user)s::uuid IS NULL OR user_id = %(user)s)) turns,
    (SELECT count(*), min(queued_at) AS since FROM judgements
     WHERE verdict IS NULL AND (%(user)s::uuid IS NULL OR user_id = %(user)s)) pairs,
    (SELECT count(*), min(queued_at) AS since FROM summary_work
     WHERE %(user)s::uuid IS NULL OR user_id = %(user)s) summaries,
    (SELECT count(*), min(queued_at) AS since FROM outbox
     WHERE %(user)s::uuid IS NULL OR user_id = %(user)s) graph;

-- name: is_full
-- Tickets only rise, so while they span less than the limit there is nothing to count.
SELECT CASE WHEN max(ticket) - min(ticket) + 1 >= %(most)s THEN EXISTS (
    SELECT FROM turn_work WHERE user_id = %(user)s AND stage = 'accepted' OFFSET %(most)s - 1
) END
FROM turn_work WHERE user_id = %(user)s AND stage = 'accepted';

-- name: progress
SELECT t.accepted_at, w.stage, coalesce(w.attempts, 0) AS attempts, w.error,
    CASE WHEN w.stage <> 'failed' AND w.error IS NOT NULL THEN w.next_attempt_at END AS next_attempt_at, made.facts,
    EXISTS (SELECT FROM summary_work WHERE entity_id = ANY(named.entities)) OR EXISTS (
        SELECT FROM claims c JOIN judgements j ON j.later_id = c.id WHERE c.turn_id = t.id AND j.verdict IS NULL
    ) AS summaries_due,
    EXISTS (SELECT FROM outbox WHERE item_id = ANY(made.facts || named.entities || t.id)) AS graph_due
FROM turns t LEFT JOIN turn_work w ON w.turn_id = t.id,
LATERAL (SELECT ARRAY(SELECT DISTINCT fact_id FROM claims WHERE turn_id = t.id) AS facts) made,
LATERAL (SELECT ARRAY(SELECT unnest(entity_ids) FROM facts WHERE id = ANY(made.facts)) AS entities) named
WHERE t.id = %(turn)s;
