-- Names are blocked by finer keys. A user's are made again by the first change that needs them.
ALTER TABLE users ADD needs_name_keys boolean NOT NULL DEFAULT false;
UPDATE users SET needs_name_keys = true;

CREATE INDEX ON facts (user_id) WHERE privacy = 'private';

-- Erasing a turn or a fact looks these up.
CREATE INDEX ON facts (merged_into) WHERE merged_into IS NOT NULL;

-- A user with too many turns to hold in memory is searched here.
CREATE INDEX ON embeddings (user_id);

-- The user's id counts as one of the words, so that a search never reads another user's matches.
CREATE FUNCTION searched_words(owner uuid, content text) RETURNS tsvector LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT strip(to_tsvector('pg_catalog.english', left(content, 100000))) || array_to_tsvector(ARRAY[owner::text])
$$;
CREATE INDEX ON turns USING gin (searched_words(user_id, content));

-- A null topic stands for every topic.
CREATE FUNCTION claims_in_slot(uuid, uuid, text, text) RETURNS SETOF claims LANGUAGE sql STABLE AS $$
    SELECT * FROM (
        SELECT * FROM claims WHERE owner_id = $2 AND attribute = $3 AND topic = $4
        UNION ALL
        SELECT * FROM claims WHERE owner_id = $2 AND attribute = $3 AND $4 IS NULL
        -- Keeps the planner from starting with all of the channel's claims.
        OFFSET 0
    ) of_owner WHERE channel_id = $1
$$;
