"""Questions put to the memory as a whole: challenge, connect, emerge, the report and the graph's view."""
