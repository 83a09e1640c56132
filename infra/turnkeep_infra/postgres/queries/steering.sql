-- name: notes
SELECT * FROM notes WHERE user_id = %(user)s AND kind = ANY(%(kinds)s) ORDER BY kind DESC, name;

-- name: reading
-- One on an entity that was merged into this one counts too.
SELECT n.* FROM notes n JOIN entities e ON e.id = n.entity_id
WHERE n.user_id = %(user)s AND n.kind = 'reading' AND %(entity)s IN (e.id, e.merged_into) AND n.text IS NOT NULL
ORDER BY n.updated_at DESC LIMIT 1;

-- name: drop_readings
DELETE FROM notes
WHERE user_id = %(user)s AND entity_id IN (
    SELECT id FROM entities WHERE user_id = %(user)s AND %(entity)s IN (id, merged_into)
);

-- name: set_note
WITH marked AS (UPDATE users SET notes_version = %(version)s WHERE id = %(user)s)
INSERT INTO notes (user_id, kind, name, entity_id, text, not_applicable, updated_at)
VALUES (%(user)s, %(kind)s, %(name)s, %(entity)s, %(text)s, %(not_applicable)s, %(now)s)
ON CONFLICT (user_id, kind, name) DO UPDATE
SET text = excluded.text, not_applicable = excluded.not_applicable, updated_at = excluded.updated_at
RETURNING *;

-- name: mark_asked
INSERT INTO notes (user_id, kind, name, asked, updated_at) VALUES (%(user)s, 'style', %(name)s, true, %(now)s)
ON CONFLICT (user_id, kind, name) DO UPDATE SET asked = true;

-- name: said
-- Every fact that was true at some time, briefly, in the order in which it was last said.
SELECT f.id, f.number, c.body ->> 'text' AS text, coalesce(f.labels ->> 'kind', c.body ->> 'kind', 'fact') AS kind,
    coalesce(c.body ->> 'tense', 'current') AS tense, coalesce((c.body -> 'negated')::boolean, false) AS negated,
    c.body ->> 'relation' AS relation, c.body ->> 'precision' AS precision, f.occurred_at, f.labels, f.validity, f.superseded_by, f.entity_ids,
    f.archived_at IS NOT NULL AS archived, (SELECT name FROM channels WHERE id = f.channel_id) AS channel,
    (SELECT is_user FROM entities WHERE id = f.subject_id) AS about_the_user, t.speaker, t.utc_offset,
    (SELECT is_user OR t.speaker = ANY(name || aliases) FROM entities WHERE id = f.subject_id)
        AS about_its_speaker,
    t.at AS first_said_at, last.at AS said_at, last.accepted_at
FROM facts f JOIN claims c ON c.id = f.claim_id JOIN turns t ON t.id = c.turn_id, LATERAL (
    SELECT s.at, s.position, s.number, s.accepted_at, l.span_start FROM claims l JOIN turns s ON s.id = l.turn_id
    WHERE l.id = ANY(f.claim_ids) ORDER BY s.at DESC, s.position DESC, s.number DESC LIMIT 1
) last
WHERE f.user_id = %(user)s AND f.merged_into IS NULL AND NOT f.hidden AND f.validity <> 'retracted'
  AND (%(channels)s::uuid[] IS NULL OR f.channel_id = ANY(%(channels)s))
ORDER BY last.at, last.position, last.number, last.span_start;

-- name: fact_of_turn
SELECT fact_id FROM claims WHERE turn_id = %(turn)s;

-- name: settings
SELECT name, value FROM settings;

-- name: set_settings
WITH given AS (SELECT * FROM jsonb_each(%(values)s)),
reset AS (DELETE FROM settings WHERE name IN (SELECT key FROM given WHERE value = 'null'))
INSERT INTO settings SELECT key, value FROM given WHERE value <> 'null'
ON CONFLICT (name) DO UPDATE SET value = excluded.value;
