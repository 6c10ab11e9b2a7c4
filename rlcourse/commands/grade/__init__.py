"""`rlcourse grade`. Start reading at batch.py.

intake/ turns files into submissions. run/ marks one notebook in a confined process. results/ keeps
the ledger, turns it into rows and open questions, and writes the tables and pages.
"""
