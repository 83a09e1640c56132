"""What the user is after and how they like to work: goals, tasks, notes and working style."""
