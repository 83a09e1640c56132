"""Reading chat history out of the files that people bring. Nothing here touches a store."""
