"""`rlcourse review`: the instructor's desk. Start reading at server.py.

Each screen is a module of screens/ and a template of the same name. Its `show` returns the
template's values, and each of its `ACTIONS` turns a form into decisions for the ledger.
static/desk.js only sends taps and keys, and draws the replies.
"""
