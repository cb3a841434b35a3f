"""Tests, intervals, verdicts and their wording."""
