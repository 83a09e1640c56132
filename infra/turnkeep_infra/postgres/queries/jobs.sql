-- name: try_lock
-- Held by the session, so that it ends with a process that dies.
SELECT pg_try_advisory_lock(hashtextextended(%(name)s, 2));

-- name: unlock
SELECT pg_advisory_unlock(hashtextextended(%(name)s, 2));

-- name: start
INSERT INTO jobs (name, started_at) VALUES (%(name)s, %(now)s)
ON CONFLICT (name) DO UPDATE
SET started_at = excluded.started_at, finished_at = NULL, ok = NULL, result = '{}', error = NULL;

-- name: finish
UPDATE jobs SET finished_at = %(now)s, ok = %(error)s::text IS NULL, result = %(result)s, error = %(error)s
WHERE name = %(name)s;

-- name: all
SELECT * FROM jobs;
