-- name: of_kinds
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

-- name: save
WITH marked AS (UPDATE users SET notes_version = %(version)s WHERE id = %(user)s)
INSERT INTO notes (user_id, kind, name, entity_id, text, not_applicable, updated_at)
VALUES (%(user)s, %(kind)s, %(name)s, %(entity)s, %(text)s, %(not_applicable)s, %(now)s)
ON CONFLICT (user_id, kind, name) DO UPDATE
SET text = excluded.text, not_applicable = excluded.not_applicable, updated_at = excluded.updated_at
RETURNING *;

-- name: mark_asked
INSERT INTO notes (user_id, kind, name, asked, updated_at) VALUES (%(user)s, 'style', %(name)s, true, %(now)s)
ON CONFLICT (user_id, kind, name) DO UPDATE SET asked = true;
