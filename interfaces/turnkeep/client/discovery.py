"""Finds the service for a client that was not told where it is. `turnkeep-client` has a file of its own here."""


def find_service(url: str | None, api_key: str | None) -> tuple[str | None, str | None]:
    """Fill in what is missing from the environment, or else from the local stack."""
    from turnkeep_infra.stack.home import load_settings, read_environment

    settings = load_settings()
    # The local stack's key goes to the local stack only.
    api_key = api_key or (settings if url in (None, settings.url) else read_environment()).api_key
    return url or settings.url, api_key
