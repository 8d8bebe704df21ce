"""Assignments, the grading of submissions, and the reports."""
