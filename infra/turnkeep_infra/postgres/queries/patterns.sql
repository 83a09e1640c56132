-- name: tool_turns
-- Every turn with tools or an outcome, with the request that it serves: the user's last words before it.
SELECT t.id, t.conversation_id, t.channel_id, t.tools, t.outcome, t.at, task.id AS task_id, task.text AS task,
    (SELECT vector FROM embeddings WHERE item_id = task.id AND model = %(model)s AND chunk = 0) AS vector
FROM turns t LEFT JOIN LATERAL (
    SELECT id, left(content, 800) AS text FROM turns
    WHERE conversation_id = t.conversation_id AND channel_id = t.channel_id AND content <> '' AND trashed_at IS NULL
      AND (at, position, number) <= (t.at, t.position, t.number) AND fact_details IS NULL
      AND (role = 'user' OR (role = 'developer' AND id = t.id))
    ORDER BY at DESC, position DESC, number DESC LIMIT 1
) task ON true
WHERE t.user_id = %(user)s AND (t.tools <> '[]' OR t.outcome IS NOT NULL) AND t.trashed_at IS NULL
ORDER BY t.at DESC, t.position DESC, t.number DESC LIMIT %(limit)s;

-- name: set_strategies
WITH learned AS (SELECT * FROM jsonb_populate_recordset(NULL::strategies, %(rows)s)),
dropped AS (DELETE FROM strategies WHERE user_id = %(user)s AND id NOT IN (SELECT id FROM learned) RETURNING 1),
saved AS (
    INSERT INTO strategies AS s
    SELECT id, %(user)s, channel_id, task_id, tools, successes, failures, turn_ids, last_at, %(now)s, %(version)s FROM learned
    ON CONFLICT (id) DO UPDATE SET
        successes = excluded.successes, failures = excluded.failures, turn_ids = excluded.turn_ids,
        last_at = excluded.last_at, version = excluded.version
    WHERE (s.successes, s.failures, s.turn_ids) <> (excluded.successes, excluded.failures, excluded.turn_ids)
    RETURNING 1
)
SELECT (SELECT count(*) FROM saved) + (SELECT count(*) FROM dropped);

-- name: strategies
SELECT s.id, left(t.content, 300) AS task, s.tools, s.successes, s.failures, s.last_at, c.name AS channel,
    s.successes::float / (s.successes + s.failures) AS success_rate,
    ARRAY(SELECT name FROM turns WHERE id = ANY(s.turn_ids) ORDER BY at, position, number) AS turns
FROM strategies s JOIN turns t ON t.id = s.task_id JOIN channels c ON c.id = s.channel_id
WHERE s.user_id = %(user)s AND s.id > %(after)s AND (%(ids)s::uuid[] IS NULL OR s.id = ANY(%(ids)s))
ORDER BY s.id LIMIT %(limit)s;

-- name: theme_facts
SELECT f.id, f.channel_id, c.topic, f.occurred_at, c.body ->> 'text' AS text,
    ARRAY(SELECT DISTINCT t.conversation_id FROM claims l JOIN turns t ON t.id = l.turn_id WHERE l.id = ANY(f.claim_ids))
        AS conversations,
    (SELECT name FROM channels WHERE id = f.channel_id) AS channel,
    coalesce(named.ids, '{}') AS named_ids, coalesce(named.names, '{}') AS names,
    (SELECT vector FROM embeddings WHERE item_id = c.id AND model = %(model)s AND chunk = 0) AS vector
FROM facts f JOIN claims c ON c.id = f.claim_id, LATERAL (
    SELECT array_agg(id ORDER BY id) AS ids, array_agg(name ORDER BY id) AS names FROM entities e
    WHERE id = ANY(f.entity_ids) AND NOT is_user
      AND NOT EXISTS (SELECT FROM assignments WHERE entity_id = e.id AND reference ? 'speaker')
) named
WHERE f.user_id = %(user)s AND f.merged_into IS NULL AND NOT f.hidden AND f.validity = 'holds' AND f.archived_at IS NULL
ORDER BY f.number DESC LIMIT %(limit)s;

-- name: save_insight
INSERT INTO insights AS i (id, user_id, channel_id, origin, text, cites, model, vector, created_at, version)
VALUES (%(id)s, %(user)s, %(channel)s, %(origin)s, %(text)s, %(cites)s, %(model)s, %(vector)b, %(now)s, %(version)s)
ON CONFLICT (id) DO UPDATE SET
    text = excluded.text, cites = excluded.cites, model = excluded.model, vector = excluded.vector,
    version = excluded.version
WHERE i.user_id = excluded.user_id AND (i.text, i.cites, i.model) IS DISTINCT FROM (excluded.text, excluded.cites, excluded.model);

-- name: drop_themes
-- One that cites a fact in the trash is out of sight already, and comes back with it.
DELETE FROM insights i
WHERE user_id = %(user)s AND origin = 'pattern' AND id <> ALL(%(kept)s)
  AND NOT EXISTS (SELECT FROM facts WHERE id = ANY(i.cites) AND hidden);

-- name: insights
SELECT i.id, i.number, i.text, i.origin, i.cites AS facts, i.created_at, i.seen_at, c.name AS channel
FROM insights i JOIN channels c ON c.id = i.channel_id
WHERE i.user_id = %(user)s AND i.number > %(after)s AND (%(ids)s::uuid[] IS NULL OR i.id = ANY(%(ids)s))
  AND NOT EXISTS (SELECT FROM facts WHERE id = ANY(i.cites) AND hidden)
  AND (%(seen)s::boolean IS NULL OR %(seen)s = (i.seen_at IS NOT NULL))
ORDER BY i.number LIMIT %(limit)s;

-- name: mark_seen
UPDATE insights SET seen_at = CASE WHEN %(seen)s THEN coalesce(seen_at, %(now)s) END
WHERE id = %(id)s AND user_id = %(user)s;
