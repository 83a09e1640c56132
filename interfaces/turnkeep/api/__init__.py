"""The REST API. Routes read the request, call one service function and return its result."""
