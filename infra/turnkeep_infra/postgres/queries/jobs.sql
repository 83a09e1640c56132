-- name: try_lock
-- Held by a transaction, so that it ends with a process that dies, also behind a pooler. It idles while the job runs.
SELECT pg_try_advisory_xact_lock(hashtextextended(%(name)s, 2)),
    set_config('idle_in_transaction_session_timeout', '10min', true);

-- name: start
INSERT INTO jobs (name, started_at) VALUES (%(name)s, %(now)s)
ON CONFLICT (name) DO UPDATE
SET started_at = excluded.started_at, finished_at = NULL, ok = NULL, result = '{}', error = NULL;

-- name: add_users
INSERT INTO job_work (job, user_id) SELECT %(name)s, id FROM users WHERE name IS NOT NULL;

-- name: users_left
SELECT count(*) FROM job_work WHERE job = %(name)s;

-- name: take_user
-- The lease is as long as a task may run.
UPDATE job_work SET leased_until = now() + interval '10 minutes'
WHERE (job, user_id) = (
    SELECT job, user_id FROM job_work WHERE job = %(name)s AND leased_until < now()
    ORDER BY leased_until LIMIT 1 FOR UPDATE SKIP LOCKED
)
RETURNING user_id;

-- name: result_for_update
SELECT result FROM jobs WHERE name = %(name)s FOR UPDATE;

-- name: record
WITH done AS (DELETE FROM job_work WHERE job = %(name)s AND user_id = %(user)s)
UPDATE jobs SET result = %(result)s, error = coalesce(%(error)s, error) WHERE name = %(name)s;

-- name: finish
UPDATE jobs SET finished_at = %(now)s, ok = error IS NULL
WHERE name = %(name)s AND finished_at IS NULL AND NOT EXISTS (SELECT FROM job_work WHERE job = %(name)s);

-- name: stranded
SELECT DISTINCT job FROM job_work WHERE leased_until < now();

-- name: latest_runs
SELECT * FROM jobs;
