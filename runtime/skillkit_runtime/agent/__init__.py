"""Acting, replaying, judging and revising, under the rules of a real phone."""
