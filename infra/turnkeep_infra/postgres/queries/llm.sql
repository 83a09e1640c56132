-- name: add_usage
INSERT INTO llm_usage AS u
VALUES (%(now)s::date, %(purpose)s, %(calls)s, %(failures)s, %(prompt_tokens)s, %(completion_tokens)s)
ON CONFLICT (day, purpose) DO UPDATE SET
    calls = u.calls + excluded.calls, failures = u.failures + excluded.failures,
    prompt_tokens = u.prompt_tokens + excluded.prompt_tokens,
    completion_tokens = u.completion_tokens + excluded.completion_tokens;

-- name: usage
SELECT * FROM llm_usage ORDER BY day DESC, purpose LIMIT 1000;

-- name: mark_turns
-- An outage marks a turn for a retry without using up its tries.
UPDATE turns t
SET llm_failures = CASE r.outcome WHEN 'failed' THEN t.llm_failures + 1 WHEN 'away' THEN greatest(t.llm_failures, 1) ELSE 0 END
FROM jsonb_to_recordset(%(rows)s) AS r(id uuid, outcome text) WHERE t.id = r.id;

-- name: to_retry
SELECT id FROM turns t
WHERE user_id = %(user)s AND llm_failures > 0 AND llm_failures < %(most)s
  AND NOT EXISTS (SELECT FROM turn_work WHERE turn_id = t.id)
ORDER BY number LIMIT %(limit)s;

-- name: totals
SELECT purpose, sum(calls)::float AS calls, sum(failures)::float AS failures, sum(prompt_tokens)::float AS prompt,
    sum(completion_tokens)::float AS completion
FROM llm_usage GROUP BY purpose ORDER BY purpose;
