"""The types and table schemas that stages share. Stages import these, never one another."""
