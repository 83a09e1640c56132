"""Pure functions on text: word lists, numbers, names and dates. Nothing here touches a store or a model."""
