-- name: without_concept
-- The latest standing facts and sections that name no concept, and were in no cluster that has been dealt with.
WITH concepts AS (SELECT ARRAY(SELECT id FROM entities WHERE user_id = %(user)s AND base_type = 'concept') AS ids)
SELECT * FROM (
    (
        SELECT 'fact' AS kind, f.id AS key, f.id::text AS id, c.body ->> 'text' AS text, c.id AS embedded, c.turn_id
        FROM facts f JOIN claims c ON c.id = f.claim_id, concepts
        WHERE f.user_id = %(user)s AND f.merged_into IS NULL AND NOT f.hidden AND f.archived_at IS NULL
          AND f.validity = 'holds' AND f.channel_id = ANY(%(channels)s) AND NOT f.entity_ids && concepts.ids
          AND NOT EXISTS (SELECT FROM concept_members WHERE item_id = f.id)
        ORDER BY f.number DESC LIMIT %(limit)s
    ) UNION ALL (
        SELECT 'section', t.id, t.name, t.content, t.id, t.id
        FROM documents d JOIN turns t ON t.conversation_id = d.conversation_id, concepts
        WHERE d.user_id = %(user)s AND t.trashed_at IS NULL AND t.channel_id = ANY(%(channels)s)
          AND NOT EXISTS (SELECT FROM concept_members WHERE item_id = t.id)
          AND NOT EXISTS (
              SELECT FROM claims c JOIN facts f ON f.id = c.fact_id WHERE c.turn_id = t.id AND f.entity_ids && concepts.ids
          )
        ORDER BY t.number DESC LIMIT %(limit)s
    )
) items, LATERAL (SELECT vector FROM embeddings WHERE item_id = embedded AND model = %(model)s AND chunk = 0) e;

-- name: members
SELECT id::text AS name, id AS fact_id, NULL::uuid AS turn_id FROM facts
WHERE id = ANY(%(ids)s) AND user_id = %(user)s AND merged_into IS NULL
UNION ALL SELECT name, NULL, id FROM turns WHERE id = ANY(%(ids)s) AND user_id = %(user)s;

-- name: add_members
INSERT INTO concept_members
SELECT %(user)s, coalesce(fact_id, turn_id), fact_id, turn_id, %(entity)s FROM jsonb_populate_recordset(NULL::concept_members, %(rows)s)
ON CONFLICT (item_id) DO UPDATE SET entity_id = excluded.entity_id;
