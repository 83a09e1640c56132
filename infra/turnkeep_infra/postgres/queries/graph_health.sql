-- name: expected_nodes
-- What the graph should hold, in the form that read.fingerprints gives.
SELECT 'fact' AS kind, id::text, text,
    concat_ws('|', text, status, channel, subject_id, jsonb_array_length(sources)) AS state
FROM fact_details WHERE user_id = %(user)s
UNION ALL SELECT 'entity', id::text, '', concat_ws('|', name, type) FROM entities
WHERE user_id = %(user)s AND merged_into IS NULL
UNION ALL SELECT 'turn', id::text, '', concat_ws('|', name, conversation_id) FROM turns
WHERE user_id = %(user)s AND version > 0 AND content <> '';

-- name: record
WITH expired AS (DELETE FROM graph_health WHERE hour < %(now)s - interval '90 days')
INSERT INTO graph_health AS h VALUES (date_trunc('hour', %(now)s), 1, %(orphans)s, %(missing)s, %(surplus)s, %(drifted)s)
ON CONFLICT (hour) DO UPDATE SET
    users = h.users + 1, orphans = h.orphans + excluded.orphans, missing = h.missing + excluded.missing,
    surplus = h.surplus + excluded.surplus, drifted = h.drifted + excluded.drifted;

-- name: trend
SELECT * FROM graph_health ORDER BY hour DESC LIMIT 1000;
