"""What every service stands on: the runtime, a change to a user's memory, the audit trail and paging."""
