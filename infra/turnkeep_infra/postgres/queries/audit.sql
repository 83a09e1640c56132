-- name: add
INSERT INTO audit_log (
    at, action, user_id, conversation_id, turn_id, fact_id, entity_id, door, writer, reason, details
)
SELECT
    %(now)s, r.action, %(user)s,
    coalesce(r.conversation, (SELECT conversation_id FROM turns WHERE id = r.turn)),
    r.turn, r.fact, r.entity, %(door)s, %(writer)s, r.reason, r.details
FROM jsonb_to_recordset(%(rows)s)
    AS r(action text, conversation uuid, turn uuid, fact uuid, entity uuid, reason text, details jsonb);

-- name: page
SELECT
    a.id, a.at, a.action, a.fact_id AS fact, a.entity_id AS entity, a.door, a.writer, a.reason, a.details,
    (SELECT name FROM users WHERE id = a.user_id) AS user,
    (SELECT name FROM conversations WHERE id = a.conversation_id) AS conversation,
    (SELECT name FROM turns WHERE id = a.turn_id) AS turn
FROM audit_log a
WHERE (%(user)s::uuid IS NULL OR a.user_id = %(user)s)
  AND (%(conversation)s::uuid IS NULL OR a.conversation_id = %(conversation)s)
  AND (%(turn)s::uuid IS NULL OR a.turn_id = %(turn)s)
  AND (%(fact)s::uuid IS NULL OR a.fact_id = %(fact)s)
  AND (%(entity)s::uuid IS NULL OR a.entity_id = %(entity)s)
  AND (%(action)s::text IS NULL OR a.action = %(action)s)
  AND a.at >= coalesce(%(since)s::timestamptz, '-infinity') AND a.at < coalesce(%(until)s::timestamptz, 'infinity')
  AND CASE WHEN %(newest_first)s THEN %(id)s::bigint = 0 OR (a.at, a.id) < (%(at)s::timestamptz, %(id)s)
      ELSE (a.at, a.id) > (%(at)s, %(id)s) END
ORDER BY CASE WHEN %(newest_first)s THEN a.at END DESC, CASE WHEN %(newest_first)s THEN a.id END DESC, a.at, a.id
LIMIT %(limit)s;

-- name: partitions
SELECT c.relname::text FROM pg_inherits i JOIN pg_class c ON c.oid = i.inhrelid
WHERE i.inhparent = 'audit_log'::regclass AND c.relname ~ '^audit_log_\d{4}_\d{2}$';

-- name: months_in_default
SELECT DISTINCT date_trunc('month', at) FROM audit_log_default;
