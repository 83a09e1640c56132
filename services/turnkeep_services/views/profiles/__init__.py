"""All that is known of one entity: its profile, and a dossier card."""
