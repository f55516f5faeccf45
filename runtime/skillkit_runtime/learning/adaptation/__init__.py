"""Practice on a new app, which improves the workflow context and the policy together."""
