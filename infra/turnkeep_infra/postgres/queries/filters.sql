-- A filter picks turns by `metadata` and by `channel`, which may be null. A fact passes if one of its turns does.

-- name: all_turns
SELECT id FROM turns
WHERE user_id = %(user)s AND metadata @> %(metadata)s AND (%(channel)s::uuid IS NULL OR channel_id = %(channel)s);

-- name: among
-- Those of these turns and facts that pass.
SELECT id FROM (
    SELECT id, metadata, channel_id FROM turns WHERE id = ANY(%(ids)s)
    UNION ALL
    SELECT f.id, t.metadata, t.channel_id
    FROM facts f JOIN claims c ON c.id = ANY(f.claim_ids) JOIN turns t ON t.id = c.turn_id WHERE f.id = ANY(%(ids)s)
) said
WHERE metadata @> %(metadata)s AND (%(channel)s::uuid IS NULL OR channel_id = %(channel)s);
