"""Taking turns in, by whichever door: validated, idempotent, and durable before anyone is told so."""
