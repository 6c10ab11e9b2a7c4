"""Run a notebook for the build, and say in a few lines why a cell fails."""

import ast
from pathlib import Path
from textwrap import indent, shorten

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from rlcourse import bank
from rlcourse.bank.source import Source
from rlcourse.error_advice import advice, likely_cause
from rlcourse.messages import fault, say_in_all


def run_cells(notebook: NotebookNode, source: Path, folder: Path) -> None:
    """Fill in the outputs, with `folder` as the working folder. An error names `source`."""
    client = NotebookClient(
        notebook,
        record_timing=False,
        coalesce_streams=True,
        store_widget_state=False,
        resources={"metadata": {"path": folder}},
        extra_arguments=["--log-level=ERROR"],
    )
    with client.setup_kernel():
        for index, cell in enumerate(notebook.cells):
            try:
                client.execute_cell(cell, index)
            except CellExecutionError as error:
                if error.ename == "CheckFailed" and cell.id.startswith("check-"):
                    _require_same_answer(client, index, source)
                failure = fault(source, "cell_fails", cell=cell_name(cell))
                raise ValueError(f"{failure}\n{_cause(cell, error)}") from None


def cell_name(cell: NotebookNode) -> str:
    """What to search for in the source, to find this cell or the answer that it checks."""
    if "nbgrader" in cell.metadata and not cell.metadata.nbgrader.solution:
        return f'answer="{cell.id.removeprefix("check-")}"'
    if "nbgrader" in cell.metadata:
        return f'{"written" if cell.metadata.nbgrader.grade else "answer"}="{cell.id}"'
    return shorten(cell.source, 70, placeholder=" …")


def _require_same_answer(client: NotebookClient, index: int, source: Path) -> None:
    """After a failed check: if the exercise's file gives the answer, name both values."""
    name = client.nb.cells[index].id.removeprefix("check-")
    table = Source.of(bank.files()[name]).table
    if "answer" in table:
        code = f"print(f'{{{name}:.10g}}' if isinstance({name}, float) else repr({name}))"
        worked = client.execute_cell(new_code_cell(code), index).outputs[0].text.strip()
        raise fault(source, "answers_differ", worked=worked, name=name, answer=table["answer"])


def _cause(cell: NotebookNode, error: CellExecutionError) -> str:
    """Python's own message, and the advice that a learner would get on it."""
    said = f"{error.ename}: {error.evalue}"
    key = likely_cause(said)
    advised = say_in_all(key) if key else ""
    if error.ename in ("SyntaxError", "IndentationError"):
        try:
            ast.parse(cell.source)
        except SyntaxError as unreadable:  # which has the line, as the kernel's message does not
            said = f"{(unreadable.text or '').strip()}\n{error.ename}: {unreadable.msg}"
            advised = advice(unreadable)
    return f"{indent(said, '    ')}\n{advised}".rstrip()
