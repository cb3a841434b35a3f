"""Runs the stages in order. This is the only package that knows them all.

`auditing` is a whole audit, `flagging` is `check`, and `measuring` needs no model. Nothing is imported here,
since each of them must start without what the others need.
"""
