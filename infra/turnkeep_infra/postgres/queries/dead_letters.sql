-- name: add
INSERT INTO dead_letters (id, user_id, turn_id, item_id, stage, reason, raw, created_at)
VALUES (%(id)s, %(user)s, %(turn)s, %(item)s, %(stage)s, %(reason)s, %(raw)s, %(now)s)
ON CONFLICT (id) DO NOTHING;

-- name: page
SELECT d.id, d.number, d.user_id, d.turn_id, d.item_id AS item, d.stage, d.reason, d.raw, d.created_at,
    (SELECT name FROM users WHERE id = d.user_id) AS user,
    (SELECT name FROM turns WHERE id = d.turn_id) AS turn
FROM dead_letters d
WHERE d.number > %(after)s AND (%(user)s::uuid IS NULL OR d.user_id = %(user)s)
  AND (%(id)s::uuid IS NULL OR d.id = %(id)s)
ORDER BY d.number LIMIT %(limit)s;

-- name: delete
DELETE FROM dead_letters WHERE id = %(id)s;

-- name: of_turn
SELECT id, reason FROM dead_letters WHERE turn_id = %(turn)s AND user_id = %(user)s ORDER BY number DESC LIMIT 1;
